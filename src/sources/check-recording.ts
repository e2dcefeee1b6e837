// Checks one recording: a run for each target that its entries name, or one run if they name none.
import type { Run, Unreadable } from '../check/report';
import type { RequestContext } from '../check/rules/rule';
import { RunChecker } from '../check/run-checker';
import type { OpenFile } from '../files/read';
import { expectsJsonBody } from '../formats/endpoint';
import { JsonError } from '../json/spans';
import { openRecording } from '../recordings';
import { RecordingError } from '../recordings/entry';
import { isGzip, UNPACKING_FAILED } from '../recordings/gzip';
import type { Scenario } from '../scenario/scenario';
import type { Capture } from '../wire/capture';
import { PieceStore } from '../wire/pieces';

export interface RecordingSettings {
  scenario?: Scenario;
  exactBytes?: boolean;
  /** Sees each LLM request once it is judged. A file that is read again has new checkers. */
  onRequest?(checker: RunChecker, context: RequestContext, capture: Capture): void;
  onProgress?(bytesRead: number, size: number): void;
}

export interface CheckedRecording {
  runs: Map<RunChecker, Run>;
  unreadable: Unreadable[];
  looksLikeTraffic: boolean;
}

/** A file that is not a log at all would otherwise give a message for each of its lines. */
const MOST_UNREADABLE = 1000;

function bodyFault({ body }: Capture, { offset, message }: JsonError): string {
  return isGzip(body)
    ? `the request's body is ${UNPACKING_FAILED}`
    : `in the request's body, at byte ${offset + 1}: ${message}`;
}

async function checkOnce(
  file: string,
  open: OpenFile,
  store: PieceStore,
  settings: RecordingSettings,
): Promise<CheckedRecording | undefined> {
  const { scenario, exactBytes, onRequest, onProgress } = settings;
  const checkers = new Map<string, RunChecker>();
  const unreadable: Unreadable[] = [];
  let bytesRead = 0;
  let passedFirst = 0;
  let checker: RunChecker | undefined;
  let looksLikeTraffic = true;

  function checkerFor({ source, target }: Capture): RunChecker {
    const key = target === undefined ? '' : `${source}\n${target}`;
    const found =
      checkers.get(key) ??
      new RunChecker({
        source: file,
        origin: target === undefined ? undefined : source,
        target,
        store,
        scenario,
        exactBytes,
      });
    checkers.set(key, found);
    for (; passedFirst > 0; passedFirst--) found.pass(false);
    return found;
  }

  function reject(message: string, line?: number, column?: number): void {
    if (unreadable.push({ file, line, column, message }) >= MOST_UNREADABLE)
      throw new RecordingError('too many malformed entries; the rest was not read');
    if (checker) checker.pass(false);
    else passedFirst++;
  }

  try {
    const recording = await openRecording(async (buffer, offset) => {
      const count = await open.source(buffer, offset);
      bytesRead += count;
      onProgress?.(bytesRead, open.size);
      return count;
    }, store);
    looksLikeTraffic = recording.looksLikeTraffic;
    for await (const entry of recording.entries) {
      if ('malformed' in entry) {
        reject(entry.malformed, entry.line, entry.column);
        continue;
      }
      checker = checkerFor(entry);
      try {
        const context = checker.add(entry);
        if (context) onRequest?.(checker, context, entry);
      } catch (error) {
        if (!(error instanceof JsonError)) throw error;
        if (expectsJsonBody(entry)) reject(bodyFault(entry, error), entry.line);
        else checker.pass(true);
      }
      if (checker.missedLinks && open.rereadable) return undefined;
    }
  } catch (error) {
    if (!(error instanceof RecordingError)) throw error;
    unreadable.push({ file, line: error.line, column: error.column, message: error.message });
  }
  const runs = [...checkers.values()].map((it): [RunChecker, Run] => [it, it.finish()]);
  return { runs: new Map(runs.filter(([, run]) => run.requests.length)), unreadable, looksLikeTraffic };
}

export async function checkRecording(
  file: string,
  open: () => OpenFile,
  settings: RecordingSettings,
): Promise<CheckedRecording> {
  // If a conversation comes back after it was dropped from memory, start again and hold on for longer.
  for (let store = new PieceStore(); ; store = new PieceStore(2 * store.patience)) {
    const opened = open();
    try {
      const checked = await checkOnce(file, opened, store, settings);
      if (checked) return checked;
    } finally {
      opened.close();
    }
  }
}
