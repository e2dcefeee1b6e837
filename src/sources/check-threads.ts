// Threads take files from one list through a shared counter. A result is kept by its file's place in the list, so the
// report does not depend on which thread checked what.
import { dirname, join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import type { Run, Unreadable } from '../check/report';
import { statOf } from '../files/read';
import { MIB } from '../support/limits';
import { type CheckedRecording, checkFile, type RecordingSettings } from './check-recording';
import type { ScenarioInput } from './load-scenario';
import type { RecordingFile } from './recording-files';

/** Nothing for a file in a folder that is not a recording. */
export type FileResult = { runs: Run[]; unreadable: Unreadable[] } | undefined;

export function resultOf(checked: CheckedRecording | undefined): FileResult {
  return checked && { runs: [...checked.runs.values()], unreadable: checked.unreadable };
}

/** What a worker is started with. */
export interface Job {
  files: { name: string; inFolder: boolean; body?: string }[];
  /** The index of the next file that nobody has taken. */
  next: Int32Array;
  scenarioInput?: ScenarioInput;
  exactBytes?: boolean;
}

/** A thread must start and compile the code anew, which takes about as long as checking this many bytes of cassettes. */
const WORK_FOR_A_THREAD = 4 * MIB;
/** Any file costs about as much as this many more bytes. */
const WORK_FOR_A_FILE = 2 ** 13;
/** Each has a heap of its own. */
const MOST_THREADS = 4;

const sizeOf = ({ name }: RecordingFile): number => statOf(name)?.size ?? 0;

export function canBeShared({ isOnDisk }: RecordingFile): boolean {
  return isOnDisk === true;
}

export function threadsFor(files: RecordingFile[], scenarioInput: ScenarioInput | undefined): number {
  // A scenario that came through a pipe cannot be loaded again.
  if (files.length < 2 || (typeof scenarioInput === 'string' && !statOf(scenarioInput)?.isFile())) return 1;
  const work = files.reduce((sum, file) => sum + WORK_FOR_A_FILE + sizeOf(file), 0);
  const justified = Math.min(Math.floor(work / WORK_FOR_A_THREAD), files.length, MOST_THREADS);
  return justified < 2 ? 1 : Math.min(justified, process.getBuiltinModule('node:os').availableParallelism());
}

/** Checks files until none is left. */
export async function takeFiles(
  files: RecordingFile[],
  next: Int32Array,
  settings: RecordingSettings,
  onResult: (index: number, result: FileResult) => void,
): Promise<void> {
  for (let index = Atomics.add(next, 0, 1); index < files.length; index = Atomics.add(next, 0, 1))
    onResult(index, resultOf(await checkFile(files[index] as RecordingFile, settings)));
}

export class SharedFiles {
  private readonly files: RecordingFile[];
  private readonly sizes: Map<RecordingFile | undefined, number>;
  private readonly next = new Int32Array(new SharedArrayBuffer(4));
  private readonly results = new Map<RecordingFile, FileResult>();
  private readonly workers: Worker[];
  private takenHere = 0;
  private failure: unknown;
  private onNews = (): void => {};

  constructor(files: RecordingFile[], workers: number, { scenarioInput, exactBytes }: Omit<Job, 'files' | 'next'>) {
    this.sizes = new Map(files.map((file) => [file, sizeOf(file)]));
    // The largest first, so that no thread is left with a long one at the end.
    this.files = files.toSorted((a, b) => (this.sizes.get(b) ?? 0) - (this.sizes.get(a) ?? 0));
    const job: Job = {
      files: this.files.map(({ name, inFolder, reading }) => ({ name, inFolder, body: reading.body })),
      next: this.next,
      scenarioInput: scenarioInput && JSON.parse(JSON.stringify(scenarioInput)),
      exactBytes,
    };
    this.workers = Array.from({ length: workers }, () => this.start(job));
  }

  get takenByOthers(): number {
    return Math.max(0, Math.min(Atomics.load(this.next, 0), this.files.length) - this.takenHere - 1);
  }

  has(file: RecordingFile | undefined): boolean {
    return this.sizes.has(file);
  }

  /** Takes files on this thread too, and then waits for those that the workers took. */
  async finish(settings: RecordingSettings): Promise<Map<RecordingFile, FileResult>> {
    await takeFiles(this.files, this.next, settings, (index, result) => {
      this.takenHere++;
      this.keep(index, result);
    });
    while (this.results.size < this.files.length) {
      if (this.failure) throw this.failure;
      await new Promise<void>((resolve) => {
        this.onNews = resolve;
      });
    }
    return this.results;
  }

  close(): void {
    for (const worker of this.workers) void worker.terminate();
  }

  private keep(index: number, result: FileResult): void {
    this.results.set(this.files[index] as RecordingFile, result);
    this.onNews();
  }

  private start(workerData: Job): Worker {
    const script = join(dirname(require.resolve('wirecheck/package.json')), 'dist/check-worker.js');
    // The options that Node was started with are for the user's program.
    return new (process.getBuiltinModule('node:worker_threads').Worker)(script, { workerData, execArgv: [] })
      .on('message', ([index, result]: [number, FileResult]) => this.keep(index, result))
      .on('error', (error) => {
        this.failure = error;
        this.onNews();
      });
  }
}
