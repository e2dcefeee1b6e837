// A snapshot's header says what it is a snapshot of, and its file is named after that.
import { posix } from 'node:path';
import { disk, headOf } from '../files/read';
import { type SnapshotHeader, snapshotHeader } from '../recordings/snapshot';

export const EXTENSION = '.wire';

function safeName(part: string): string {
  return part
    .normalize()
    .replace(/[^\w.\u00c0-\uffff-]+/g, '-')
    .toLowerCase();
}

/** The scenario's own name first. The second has its folders too, for when another scenario holds the first. */
export function fileNamesOf({ scenario, target = '', by }: SnapshotHeader): string[] {
  const path = scenario.replace(/(\.scenario)?\.jsonc?$/i, '');
  const stems = [
    safeName(posix.basename(path)).slice(0, 100),
    safeName(path.replaceAll('../', 'up/').replace(/^up\//, '')).slice(-100),
  ];
  return stems.map((stem) => `${stem}${by === 'run' ? '.run' : ''}.${safeName(target).slice(0, 100)}${EXTENSION}`);
}

/** Nothing for a file that is not a snapshot. */
export function headerIn(file: string): SnapshotHeader | undefined {
  return disk.kind(file) === 'file' ? snapshotHeader(headOf(file)) : undefined;
}
