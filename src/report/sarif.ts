// SARIF 2.1.0, for code scanning. Section numbers are those of the OASIS standard.
import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { RULES } from '../check/rules';
import type { RuleId } from '../scenario/rule-ids';
import { groupBy } from '../support/collections';
import type { Place } from '../support/input-error';
import { counted } from '../support/text';
import { printableJson } from './json';
import { type Note, notesOf, unfolded } from './notes';
import { repositoryPath } from './paths';
import type { AnyReport, ReportOptions } from './reporter';

/** GitHub shows no more than this from one upload. */
const MOST_RESULTS = 5000;

function ruleOf({ id, kind, title }: Note): object {
  if (kind === 'unreadable') return { id, shortDescription: { text: 'An input could not be read.' } };
  if (kind === 'change') return { id, shortDescription: { text: `The requests changed: ${title}.` } };
  const { summary, explanation } = RULES[id as RuleId];
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation[0] ?? summary },
    help: { text: [...explanation, `See: wirecheck explain ${id}`].join('\n\n') },
  };
}

function uriOf(file: string, root: string | undefined): string {
  const path = repositoryPath(file, root);
  if (!path && isAbsolute(file)) return pathToFileURL(file).href;
  // Through a buffer, since encodeURIComponent throws on half a surrogate pair.
  const wellFormed = Buffer.from(path ?? file.replaceAll(sep, '/')).toString();
  return wellFormed.split('/').map(encodeURIComponent).join('/');
}

function locationOf({ file, line = 1, column }: Place, root: string | undefined): object {
  const region = { startLine: line, startColumn: column };
  return { physicalLocation: { artifactLocation: { uri: uriOf(file, root) }, region } };
}

/** Even in plain text, braces make placeholders (3.11.5) and square brackets make links (3.11.6). */
function literal(text: string): string {
  return text
    .replace(/[{}]/g, '$&$&')
    .replace(/(\\+|)([[\]]?)/g, (all, slashes, bracket) => (bracket ? `${slashes}${slashes}\\${bracket}` : all));
}

function resultOf({ id, kind, level, title, place, lines }: Note, root: string | undefined): object {
  return {
    ruleId: id,
    level,
    message: { text: literal(`${title}: ${lines().join('\n')}`) },
    locations: [locationOf(place, root)],
    baselineState: kind === 'resolved' ? 'absent' : undefined,
  };
}

export function sarifReport(report: AnyReport, { root }: ReportOptions): string {
  // GitHub opens an alert for every result, whatever its `baselineState` or `suppressions`. So a finding that is
  // resolved or allowed is listed only as the reason for a failure.
  const notes = notesOf(report, unfolded).filter(
    ({ kind, level, allowed }) => level === 'error' || (kind !== 'resolved' && !allowed),
  );
  const shown = notes.slice(0, MOST_RESULTS);
  const hidden = notes.length - shown.length;
  const rules = [...groupBy(shown, ({ id }) => id).values()].map(([note]) => ruleOf(note));
  const omission = `Left out: ${counted(hidden, 'more result')}. The JSON report lists them all.`;
  const invocation = {
    executionSuccessful: !report.unreadable.length,
    toolExecutionNotifications: hidden ? [{ level: 'warning', message: { text: omission } }] : undefined,
  };
  return printableJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'wirecheck', version, rules } },
        invocations: [invocation],
        columnKind: 'utf16CodeUnits',
        results: shown.map((note) => resultOf(note, root)),
      },
    ],
  });
}
