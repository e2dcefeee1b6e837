// A snapshot's header names its scenario, whose gates, expectations and allows apply to it.
import { dirname, join } from 'node:path';
import { disk, type FileTree } from '../files/read';
import { snapshotHeader } from '../recordings/snapshot';
import type { Scenario } from '../scenario/scenario';
import { ensure } from '../support/collections';
import { loadScenario } from './load-scenario';
import type { RecordingFile } from './recording-files';

export interface NamedScenario {
  scenario?: Scenario;
  /** Its path, if no such file is there. */
  missing?: string;
}

const HEADER_BYTES = 8192;

async function headOf({ open }: RecordingFile): Promise<string> {
  const file = open();
  try {
    const head = Buffer.alloc(HEADER_BYTES);
    return new TextDecoder().decode(head.subarray(0, await file.source(head, 0)));
  } finally {
    file.close();
  }
}

/** Each scenario is loaded once, so that its snapshots are judged together. */
export class SnapshotScenarios {
  private readonly loaded = new Map<string, Scenario>();

  constructor(private readonly files: FileTree) {}

  /** Empty for any other recording, and for the snapshot of a scenario that was never a file. */
  async of(file: RecordingFile): Promise<NamedScenario> {
    const isSnapshot = file.name.endsWith('.wire') && this.files.kind(file.name) === 'file';
    const named = isSnapshot ? snapshotHeader(await headOf(file))?.scenario : undefined;
    if (!named || !/\.jsonc?$/i.test(named)) return {};
    const path = join(dirname(file.name), named);
    if (this.files.kind(path) !== 'file') return { missing: path };
    return { scenario: ensure(this.loaded, path, () => loadScenario(path, this.files)) };
  }
}

export async function scenariosNamedBy(files: RecordingFile[]): Promise<Map<RecordingFile, NamedScenario>> {
  const snapshots = new SnapshotScenarios(disk);
  const named = new Map<RecordingFile, NamedScenario>();
  for (const file of files) named.set(file, await snapshots.of(file));
  return named;
}
