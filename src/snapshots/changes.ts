import type { Draft } from '../check/rules/finding';
import { compareRuns } from '../diff/compare-runs';
import type { SideRun } from '../diff/compare-sides';
import { disk } from '../files/read';
import { RecordingError } from '../recordings/entry';
import { snapshotCaptures } from '../recordings/snapshot';
import { readSide } from '../sources/diff-side';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';

/** The number of the first request that differs. Bodies are compared, so line ends and the header do not count. */
function firstDifferent(stored: string, fresh: string): number | undefined {
  const envelope = ({ step, restart, url, headers }: Capture): string => JSON.stringify([step, restart, url, headers]);
  const expected = snapshotCaptures(stored);
  let number = 0;
  for (const capture of snapshotCaptures(fresh)) {
    const { value } = expected.next();
    number++;
    if (!value?.body.equals(capture.body) || envelope(value) !== envelope(capture)) return number;
  }
  return expected.next().done ? undefined : number;
}

/** Says what differs from the snapshot, in the words of `diff`. */
export async function snapshotChanges(file: string, stored: string, fresh: string): Promise<Omit<Draft, 'fix'>[]> {
  let request: number | undefined;
  try {
    request = stored === fresh ? undefined : firstDifferent(stored, fresh);
  } catch (error) {
    throw error instanceof RecordingError ? new InputError(error.message, { file, line: error.line }) : error;
  }
  if (request === undefined) return [];
  const runOf = async (content: string): Promise<SideRun | undefined> =>
    (await readSide({ name: file, content }, { files: disk })).runs[0];
  const [old, now] = [await runOf(stored), await runOf(fresh)];
  const changes = old && now ? compareRuns(old, now, true).changes : [];
  const named = changes.length
    ? changes
    : [{ request, pointer: '', message: 'Ids or other bytes changed.', before: undefined, after: undefined }];
  return named.map(({ request: at, pointer, message, before, after }) => ({
    cause: 'different',
    severity: 'error',
    request: at,
    pointer,
    message: `Since the snapshot: ${message}`,
    before,
    after,
  }));
}
