// Records that keep the body in a file of its own: Claude Code's index.jsonl, and Bedrock's above 100 KB.

import { readBody } from '../../formats/read-body';
import { withoutByteOrderMark } from '../../json/spans';
import { asString, valueAt } from '../../json/value';
import type { Capture } from '../../wire/capture';
import type { PieceStore } from '../../wire/pieces';
import { NO_BODY } from '../entry';
import { gunzipBody } from '../gzip';
import { Beside } from './beside';
import { describe } from './logged-request';
import type { Found } from './walk';

/** Reads a file by its path from the log's own folder. Nothing if it is not there. */
export type NearbyFiles = (path: string) => Buffer | undefined;

/** Only the last part of a name is used, so a log cannot point outside its folder. Bedrock's are under `data/`. */
function contentOf(name: string | undefined, readNearby: NearbyFiles | undefined): Buffer | undefined {
  const file = name?.split(/[/\\]/).at(-1);
  if (!file || !/\.json(\.gz)?$/.test(file)) return undefined;
  const content = readNearby?.(file) ?? readNearby?.(`data/${file}`);
  return content && withoutByteOrderMark(gunzipBody(content));
}

export function requestInFile({ around, prefix }: Found, store: PieceStore, readNearby?: NearbyFiles): Capture {
  const beside = new Beside(around);
  const body = contentOf(beside.text('bodyFile'), readNearby);
  if (!body) return { body: NO_BODY, losses: ['request-missing'] };
  const capture = describe({ body, pieces: readBody(body, store), losses: [] }, beside, undefined, prefix);
  const response = beside.text('responseFile') ?? asString(valueAt(beside.value('response'), 'outputBodyS3Path'));
  return response ? { ...capture, response: () => contentOf(response, readNearby) } : capture;
}
