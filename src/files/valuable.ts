// `check --output logs/*.jsonl` makes the first log the output and no input at all, so comparing paths cannot protect it.
// A file that an output would replace is therefore judged by what it holds.
import { isScenarioName } from '../scenario/scenario';
import { headOf, lastLinesOf } from './read';

const REPORT_START =
  /^(\{\s*"version": ?1,\s*"ok"|\{\s*"\$schema": "[^"]*sarif|<\?xml|<!doctype html|## \S+ wirecheck|::(error|warning|notice) )/;
/** The summary that ends a text report, which may quote requests above it. */
const REPORT_END = /\d\s+(pair|run)s?\s+compared\b[^{}]*$/;
/** The heading of the table that `cost` prints. */
const COST_TABLE = /^ +(target +)?layout +(round )?trips +tokens +cached /m;
/** `simulate` and `run` open each line with the scenario and the target. */
const EMITTED_START = /^\{"source":"(?:[^"\\]|\\.)*","target":"/;

/** An agent's command need not name its files: `npm start`, or a module that its script imports. */
const PROGRAM_NAME = /(\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|sh)|(^|[/\\])package\.json)$/i;
const SCENARIO_KEY = /"(steps|targets|capabilities|extends|expect|allow|scripts|tools)"\s*:/;
const RECORDING_NAME = /\.(jsonl|ndjson|har|gz|wire|csv|log|ya?ml)$/i;
/** Also a response saved beside its request, and a request that is quoted inside a JSON string or a CSV field. */
const RECORDING_TEXT =
  /"(messages|contents|input|body|postData|log|model|usage)\\*"+\s*:|^(http_)?interactions:|^wirecheck snapshot/m;

/** What a file holds that could not be made again. */
export function valuableIn(file: string, isEmit: boolean): string | undefined {
  const head = headOf(file);
  const isReport = REPORT_START.test(head) || COST_TABLE.test(head) || REPORT_END.test(lastLinesOf(file));
  if (!head.trim() || isReport) return undefined;
  if (isEmit && EMITTED_START.test(head)) return undefined;
  if (isScenarioName(file)) return 'a scenario';
  if (PROGRAM_NAME.test(file)) return 'part of a program';
  const isNamedSo = RECORDING_NAME.test(file) && /[{,:]/.test(head);
  // A zero byte is a sign of gzip or UTF-16, and no output of ours has one.
  const isRecording = isNamedSo || RECORDING_TEXT.test(head) || head.includes('\0');
  const hasScenarioKeys = /^\s*[{/]/.test(head) && SCENARIO_KEY.test(head);
  if (hasScenarioKeys) return isRecording ? 'a scenario or a recording' : 'a scenario or a file that one uses';
  return isRecording ? 'a recording' : undefined;
}
