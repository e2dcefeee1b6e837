// Says what differs from a snapshot, in the words of `diff`. `simulate` always sends the same bytes, so every byte counts.
// A real agent makes up ids on each run, so its snapshot passes over what `diff` passes over between two recordings.
import { narrow } from '../check/compare/block-change';
import type { Draft } from '../check/rules/finding';
import { compareRuns } from '../diff/compare-runs';
import type { Change } from '../diff/report';
import type { TracedRun } from '../diff/trace';
import { disk } from '../files/read';
import { parseJson } from '../json/parse';
import { pointerSegment } from '../json/value';
import { snapshotCaptures } from '../recordings/snapshot';
import { readSide } from '../sources/diff-side';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';

export interface Tolerance {
  /** Nothing at all may differ. */
  exact: boolean;
  exactBytes?: boolean;
  masks: RegExp[];
}

type SnapshotChange = Pick<Change, 'request' | 'pointer' | 'message' | 'before' | 'after'>;

/** Bodies are compared, so line ends and the header do not count. */
function firstDifference(stored: string, fresh: string): SnapshotChange | undefined {
  const envelope = ({ step, restart, url, headers }: Capture): string => JSON.stringify([step, restart, url, headers]);
  const expected = snapshotCaptures(stored);
  let request = 0;
  for (const capture of snapshotCaptures(fresh)) {
    const old: Capture | undefined = expected.next().value;
    request++;
    if (!old) return { request, pointer: '', message: 'This request is new.' };
    if (!old.body.equals(capture.body)) {
      const [keys] = narrow(parseJson(old.body), parseJson(capture.body), []);
      return { request, pointer: keys.map(pointerSegment).join(''), message: 'Ids or other bytes changed.' };
    }
    if (envelope(old) !== envelope(capture)) return { request, pointer: '', message: 'The step or a header changed.' };
  }
  return expected.next().done ? undefined : { request, pointer: '', message: 'The requests after this one are gone.' };
}

async function runIn(file: string, content: string): Promise<TracedRun> {
  const { runs, unreadable } = await readSide({ name: file, content }, { files: disk });
  const [{ message, ...place } = { file, message: 'the snapshot holds no request' }] = unreadable;
  if (!runs[0] || unreadable.length) throw new InputError(message, place);
  return runs[0];
}

async function changesBetween(
  file: string,
  stored: string,
  fresh: string,
  tolerance: Tolerance,
): Promise<SnapshotChange[]> {
  const { exact, exactBytes, masks } = tolerance;
  const [old, now] = [await runIn(file, stored), await runIn(file, fresh)];
  const { changes } = compareRuns(old, now, exact ? { bytes: true } : { bytes: exactBytes, masks });
  if (!exact) return changes;
  const difference = firstDifference(stored, fresh);
  return !difference ? [] : changes.length ? changes : [difference];
}

export async function snapshotChanges(
  file: string,
  stored: string,
  fresh: string,
  tolerance: Tolerance,
): Promise<Draft<'different'>[]> {
  const changes = stored === fresh ? [] : await changesBetween(file, stored, fresh, tolerance);
  return changes.map(({ request, pointer, message, before, after }) => ({
    cause: 'different',
    severity: 'error',
    subject: message,
    request,
    pointer,
    message: `Since the snapshot: ${message}`,
    before,
    after,
  }));
}
