// Engine settings for the command line alone: the library shares its process with other code.
import { statOf } from '../files/read';
import { MIB } from '../support/limits';

/** Below this, loading node:v8 costs more than the settings save. */
const LARGE_LOG = 32 * MIB;
const SKIPPED_PASSES = [
  'inlining',
  'loop-peeling',
  'escape',
  'load-elimination',
  'store-elimination',
  'splitting',
  'move-optimization',
  'inline-array-builtins',
];

/**
 * A large log is mostly repeats, so its check is over before V8's fullest optimising pays. Lighter code that arrives
 * sooner saves about a tenth of the time.
 */
export function tuneForLargeLogs(paths: string[]): void {
  if (!paths.some((path) => (statOf(path)?.size ?? 0) > LARGE_LOG)) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(SKIPPED_PASSES.map((pass) => `--no-turbo-${pass}`).join(' '));
  // Each distinct message is copied out of the log, and the default pool of 8 KiB holds only a few.
  Buffer.poolSize = 2 ** 16;
}
