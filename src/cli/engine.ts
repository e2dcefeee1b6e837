// Settings of V8. They hold for the whole process, so the library leaves them alone.
import { subscribe } from 'node:diagnostics_channel';
import { statOf } from '../files/read';

/** By major version of Node, since V8 complains of a flag that it does not know. Each is eight times the default. */
const OPTIMISE_LATER: Record<number, string> = {
  20: '--interrupt-budget=1000000',
  22: '--invocation-count-for-turbofan=24000',
  24: '--invocation-count-for-turbofan=24000',
};

function setFlag(flag: string): void {
  process.getBuiltinModule('node:v8').setFlagsFromString(flag);
}

/**
 * V8 optimises code in the background, which is free while a core is idle. Once threads fill the cores it is not, and
 * each thread has its own copy of the code to optimise: that was a third of all the work on a folder of cassettes.
 */
function optimiseLessWithThreads(): void {
  const flag = OPTIMISE_LATER[Number.parseInt(process.versions.node, 10)];
  if (flag) subscribe('worker_threads', () => setFlag(flag));
}

/** By default the heap grows to four times what is in use before it is collected, and a long log gets there. */
function keepHeapSmall(): void {
  setFlag('--heap-growing-percent=25');
}

/** Most work is over before V8's fullest optimising pays. Lighter code that arrives sooner saves about a tenth. */
function inlineLess(): void {
  setFlag('--max-inlined-bytecode-size-cumulative=200');
}

export function tuneForRecordings(): void {
  inlineLess();
  keepHeapSmall();
  optimiseLessWithThreads();
}

/** Below this, loading node:v8 costs more than the setting saves. */
const LARGE_SCENARIO = 2 ** 16;

export function tuneForScenarios(paths: string[]): void {
  if (paths.some((path) => (statOf(path)?.size ?? 0) > LARGE_SCENARIO)) inlineLess();
}
