import { disk } from '../files/read';
import { readBody } from '../formats/read-body';
import { JsonError } from '../json/spans';
import { openRecording } from '../recordings';
import { type Entry, RecordingError } from '../recordings/entry';
import type { Target } from '../scenario/scenario';
import { coversTarget } from '../scenario/target';
import { isScenario } from '../sources/input-kind';
import { loadScenario } from '../sources/load-scenario';
import { type RecordingFile, recordingFiles } from '../sources/recording-files';
import { credentialFilter } from '../sources/scenario-credentials';
import { simulatedTargets, transientRequests } from '../sources/simulated-requests';
import { InputError } from '../support/input-error';
import { counted, listed } from '../support/text';
import { withoutCredentials } from '../wire/credentials';
import { PieceStore } from '../wire/pieces';

export interface ShowOptions {
  /** From 1, as in reports. */
  request: number;
  target?: string;
  /** As for `check`. */
  body?: string;
}

function severalTargets(file: string, labels: string[]): InputError {
  return new InputError(`there are several targets; pick one with --target: ${listed(labels, 12)}`, { file });
}

function fromScenario(file: string, { request, target }: ShowOptions): Buffer {
  const scenario = loadScenario(file);
  const targets = simulatedTargets(scenario, target === undefined ? [] : [target]);
  if (targets.length > 1)
    throw severalTargets(
      file,
      targets.map(({ label }) => label),
    );
  let count = 0;
  for (const { body } of transientRequests(scenario, targets[0] as Target))
    if (++count === request) return credentialFilter(scenario)(body);
  throw new InputError(`${targets[0]?.label} has only ${counted(count, 'request')}`, { file });
}

function bodyOf(entry: Entry, file: string, store: PieceStore): Buffer {
  if ('malformed' in entry) throw new RecordingError(entry.malformed, entry.line, entry.column);
  if (!entry.body.length) throw new InputError('this entry holds no request', { file, line: entry.line });
  try {
    if (!entry.pieces) readBody(entry.body, store);
  } catch (error) {
    // A form or an upload could hold a credential, in a shape that we cannot know.
    throw error instanceof JsonError
      ? new InputError(`this entry has no JSON body: ${error.message}`, { file, line: entry.line })
      : error;
  }
  return withoutCredentials(Buffer.from(entry.body));
}

async function fromRecording(
  { name: file, open, reading }: RecordingFile,
  { request, target }: ShowOptions,
): Promise<Buffer> {
  const opened = open();
  const store = new PieceStore();
  const labels = new Set<string>();
  const isPicked = (label: string | undefined): boolean => target === undefined || coversTarget([target], label ?? '');
  let found: Buffer | undefined;
  let count = 0;
  let current = target;
  try {
    for await (const entry of (await openRecording(opened.source, store, reading)).entries) {
      if (!('malformed' in entry)) current = entry.target;
      if (current !== undefined) labels.add(current);
      if (isPicked(current) && ++count === request) found = bodyOf(entry, file, store);
      if (found && (!labels.size || (target !== undefined && !target.includes('*')))) return found;
      store.advance();
    }
  } catch (error) {
    throw error instanceof RecordingError
      ? new InputError(error.message, { file, line: error.line, column: error.column })
      : error;
  } finally {
    opened.close();
  }
  const picked = [...labels].filter(isPicked);
  if (picked.length > 1) throw severalTargets(file, picked);
  if (found) return found;
  if (target === undefined || count)
    throw new InputError(`there are only ${counted(count, 'entry', 'entries')}`, { file });
  throw new InputError(
    `no entry has the target "${target}"${labels.size ? `; there are ${listed([...labels], 12)}` : ''}`,
    { file },
  );
}

/** The exact bytes of one request of a scenario, a recording or a snapshot. */
export async function show(file: string, options: ShowOptions): Promise<Buffer> {
  const [recording] = recordingFiles(file, disk, options.body);
  if (!recording || recording.inFolder) throw new InputError('this is a folder, not a file', { file });
  return (await isScenario(file, disk)) ? fromScenario(file, options) : fromRecording(recording, options);
}
