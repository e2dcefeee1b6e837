// A snapshot's header names its scenario, whose gates, expectations and allows apply to it.
import { basename, dirname, join } from 'node:path';
import { disk, type FileTree, type OpenFile } from '../files/read';
import { snapshotHeader } from '../recordings/snapshot';
import type { Scenario } from '../scenario/scenario';
import { ensure } from '../support/collections';
import { InputError } from '../support/input-error';
import { loadScenario } from './load-scenario';
import type { RecordingFile } from './recording-files';

export interface NamedScenario {
  scenario?: Scenario;
  /** Its path, if no such file is there. */
  missing?: string;
  /** Its path from the snapshot's folder, if the snapshot came through a pipe or from memory, and so has no folder. */
  outOfReach?: string;
}

const HEADER_BYTES = 8192;

async function firstLinesOf({ open }: RecordingFile): Promise<string> {
  let file: OpenFile | undefined;
  try {
    file = open();
    const head = Buffer.alloc(HEADER_BYTES);
    let [filled, count] = [0, 0];
    do {
      count = await file.source(head, filled);
      filled += count;
    } while (count && filled < head.length);
    return new TextDecoder().decode(head.subarray(0, filled));
  } catch (error) {
    // The check itself will report it, and go on with the other files.
    if (error instanceof InputError) return '';
    throw error;
  } finally {
    file?.close();
  }
}

/** Each scenario is loaded once, so that its snapshots are judged together. */
export class SnapshotScenarios {
  private readonly loaded = new Map<string, Scenario>();

  /** A snapshot with no folder gets the one of `atHand` whose file name it has. */
  constructor(
    private readonly files: FileTree,
    private readonly atHand: Scenario[] = [],
  ) {}

  /** Empty for any other recording, and for the snapshot of a scenario that was never a file. */
  async of(file: RecordingFile): Promise<NamedScenario> {
    const mayBeSnapshot = !file.inFolder || file.name.endsWith('.wire');
    const named = mayBeSnapshot ? snapshotHeader(await firstLinesOf(file))?.scenario : undefined;
    if (!named || !/\.jsonc?$/i.test(named)) return {};
    if (!file.realPath) {
      const scenario = this.atHand.find(({ source }) => basename(source) === basename(named));
      return scenario ? { scenario } : { outOfReach: named };
    }
    const path = join(dirname(file.name), named);
    if (this.files.kind(path) !== 'file') return { missing: path };
    return { scenario: ensure(this.loaded, path, () => loadScenario(path, this.files)) };
  }
}

/** Give it pipes only once they have been read: one program may be filling several in turn. */
export async function scenariosNamedBy(files: RecordingFile[]): Promise<Map<RecordingFile, NamedScenario>> {
  const snapshots = new SnapshotScenarios(disk);
  const named = new Map<RecordingFile, NamedScenario>();
  for (const file of files) named.set(file, await snapshots.of(file));
  return named;
}
