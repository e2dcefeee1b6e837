// The "before" of `diff --base`: a path as it was at a git ref, with the files that have since moved into it.
import { relative, resolve } from 'node:path';
import type { DiffSide } from '../diff/side';
import type { GitTree } from '../files/git';
import { isInside } from '../files/read';
import type { Scenario } from '../scenario/scenario';
import { InputError } from '../support/input-error';
import { readFiles, type SideSettings } from './diff-side';
import { loadScenario } from './load-scenario';
import { distinctFiles, recordingFiles } from './recording-files';

/** A scenario that is newer than the ref, or was invalid then, still says what both sides should do. */
function asItWas(scenario: Scenario | undefined, files: GitTree): Scenario | undefined {
  try {
    return scenario && files.kind(scenario.source) ? loadScenario(scenario.source, files) : scenario;
  } catch (error) {
    if (error instanceof InputError) return scenario;
    throw error;
  }
}

/** `named` are all the paths of the diff. A move from one of them to another needs no help from git. */
export async function readPast(path: string, named: string[], files: GitTree, now: SideSettings): Promise<DiffSide> {
  const own = files.kind(path) ? distinctFiles([path], now.body, files) : [];
  const movedIn = files
    .renames()
    .filter(({ from, to }) => isInside(to, path) && !named.some((it) => isInside(from, it)))
    .flatMap(({ from, to }) =>
      recordingFiles(relative('', from), files, now.body).map((file) => ({
        file: { ...file, inFolder: to !== resolve(path) },
        path: relative(path, to),
      })),
    );
  const found = [...own.map((file) => ({ file, path: relative(path, file.name) })), ...movedIn];
  return readFiles(found, { ...now, files, scenario: asItWas(now.scenario, files), goesOn: true });
}
