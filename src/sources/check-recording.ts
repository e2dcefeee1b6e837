// Checks the files of one stream, in time order.

import type { Run, Unreadable } from '../check/report';
import { RequestStream } from '../check/request-stream';
import type { RequestContext } from '../check/rules/rule';
import { RunChecker } from '../check/run-checker';
import { JsonError } from '../json/spans';
import { isScenarioName, type Scenario } from '../scenario/scenario';
import { MIB } from '../support/limits';
import type { Capture } from '../wire/capture';
import { PieceStore, release } from '../wire/pieces';
import { LogReader, type PendingRequest } from './log-reader';
import type { OnRead } from './progress';
import type { RecordingFile } from './recording-files';
import { SpooledOrder } from './spooled-order';
import type { StreamFile } from './streams';
import { insertByTime, TimeOrder } from './time-order';

export interface RecordingSettings {
  scenario?: Scenario;
  exactBytes?: boolean;
  /** Sees each LLM request once it is judged. A file that is read again has new checkers. */
  onRequest?(checker: RunChecker, context: RequestContext, capture: Capture): void;
  onProgress?: OnRead;
}

export interface CheckedRecording {
  runs: Map<RunChecker, Run>;
  unreadable: Unreadable[];
  looksLikeTraffic: boolean;
}

const CANNOT_SORT =
  'the log is out of time order, and there was no room to keep a copy for sorting; save it as a file, and give that';

const BATCH = { requests: 128, bytes: 4 * MIB };

/** Gathers requests, to have them judged together. */
class Batch {
  private requests: PendingRequest[] = [];
  private bytes = 0;

  constructor(private readonly judge: (requests: PendingRequest[]) => void) {}

  add(request: PendingRequest): void {
    this.bytes += request.size;
    if (this.requests.push(request) >= BATCH.requests || this.bytes >= BATCH.bytes) this.flush();
  }

  flush(): void {
    this.judge(this.requests);
    this.requests = [];
    this.bytes = 0;
  }
}

/** A file, at the time of the last request that was taken from it. */
interface Cursor {
  reader: LogReader;
  time: number;
}

/** Always reads on in the file that is farthest behind, so a file is opened only when its time has come. */
async function merge(
  cursors: Cursor[],
  take: (pending: PendingRequest) => boolean,
  onRead: (reader: LogReader) => void,
): Promise<void> {
  for (let cursor = cursors.shift(); cursor; cursor = cursors.shift()) {
    const { reader } = cursor;
    const until = cursors[0]?.time ?? Number.POSITIVE_INFINITY;
    let isOpen = true;
    while (isOpen && cursor.time <= until) {
      const pending = reader.next();
      if (pending && !take(pending)) return;
      if (pending) cursor.time = pending.time;
      else {
        isOpen = await reader.refill();
        onRead(reader);
      }
    }
    if (isOpen) insertByTime(cursors, cursor);
  }
}

/** Nothing if the entries are too far out of order to be sorted in memory. */
async function checkOnce(
  files: StreamFile[],
  settings: RecordingSettings,
  onDisk: boolean,
): Promise<Map<RecordingFile, CheckedRecording> | undefined> {
  const { scenario, exactBytes, onRequest, onProgress } = settings;
  const store = new PieceStore();
  const stream = new RequestStream();
  const untargeted = new Set<RunChecker>();
  const checkerOf =
    (source: string) =>
    ({ source: origin, target }: Capture): RunChecker => {
      const options = { source, store, scenario, exactBytes };
      if (target !== undefined) return new RunChecker({ ...options, origin, target });
      const checker = new RunChecker({ ...options, stream });
      untargeted.add(checker);
      return checker;
    };
  const cursors = files.map(({ file, start }) => ({
    reader: new LogReader(file, store, checkerOf(file.name)),
    time: start,
  }));
  const readers = cursors.map(({ reader }) => reader);

  const batch = new Batch((requests) => {
    const read = requests.flatMap(({ capture, number, checker, reader }) => {
      try {
        return checker.read(capture, number) ?? [];
      } catch (error) {
        if (!(error instanceof JsonError)) throw error;
        reader.rejectBody(capture, error);
        return [];
      }
    });
    const contexts = RunChecker.judgeAll(read);
    for (const [index, { checker, capture }] of read.entries())
      onRequest?.(checker, contexts[index] as RequestContext, capture);
    for (const { fresh } of requests) release(fresh);
    store.advance(Math.max(stream.linker.size, read[0]?.checker.stream.linker.size ?? 0));
  });
  const handOn = (pending: PendingRequest): void => batch.add(pending);
  const order = onDisk ? new SpooledOrder(handOn) : new TimeOrder(handOn);
  try {
    const take = (pending: PendingRequest): boolean => {
      order.add(pending);
      if (onDisk) store.advance();
      return !order.late;
    };
    await merge(cursors, take, ({ bytesRead, size, file }) => onProgress?.(bytesRead, size, file.name));
    if (order.late) return undefined;
    order.flush();
    batch.flush();
  } finally {
    for (const reader of readers) reader.close();
    if (order instanceof SpooledOrder) order.close();
  }

  const joined = [...untargeted];
  const runs = new Map(RunChecker.finishAll(joined).map((run, index) => [joined[index], run]));
  return new Map(
    readers.map(({ file, checkers, unreadable, looksLikeTraffic, firstMissing }) => {
      const own = [...checkers.values()].map((it): [RunChecker, Run] => [it, runs.get(it) ?? it.finish()]);
      const used = own.filter(([, run]) => run.requests.length);
      // With no run, there is nowhere to put the finding that says so.
      if (!used.length && firstMissing) unreadable.push(firstMissing);
      return [file, { runs: new Map(used), unreadable, looksLikeTraffic }];
    }),
  );
}

export async function checkStream(
  files: StreamFile[],
  settings: RecordingSettings,
): Promise<Map<RecordingFile, CheckedRecording>> {
  try {
    const checked = await checkOnce(files, settings, false);
    if (checked) return checked;
    const spent = files.find(({ file }) => file.pipe?.canStartOver === false)?.file;
    if (!spent) return (await checkOnce(files, settings, true)) as Map<RecordingFile, CheckedRecording>;
    const unreadable = [{ file: spent.name, message: CANNOT_SORT }];
    return new Map([[spent, { runs: new Map(), unreadable, looksLikeTraffic: true }]]);
  } finally {
    for (const { file } of files) file.pipe?.close();
  }
}

/** Checks a file on its own. Nothing for a file in a folder that is not a recording of LLM requests. */
export async function checkFile(
  file: RecordingFile,
  settings: RecordingSettings,
): Promise<CheckedRecording | undefined> {
  const checked = await checkStream([{ file, start: Number.NEGATIVE_INFINITY }], settings);
  return asRecording(file, checked.get(file) as CheckedRecording);
}

/** The same for a file that has been checked: one that was named must hold a request. */
export function asRecording(
  { name, inFolder, reading }: RecordingFile,
  checked: CheckedRecording,
): CheckedRecording | undefined {
  if (checked.runs.size) return checked;
  if (inFolder)
    return checked.unreadable.length && checked.looksLikeTraffic && !reading.mayBeAnything ? checked : undefined;
  if (isScenarioName(name))
    checked.unreadable = [{ file: name, message: 'this is a scenario, not a recording; use "wirecheck simulate"' }];
  else if (!checked.unreadable.length)
    checked.unreadable.push({
      file: name,
      message: `no LLM request found${reading.body === undefined ? '' : ` at ${reading.body}`}`,
    });
  return checked;
}
