import type { RecordingInput } from './recording-files';

/** A request's body as it is given to a client library, or a record that holds one, such as `{url, body}`. */
export type RequestObject = object;

export function isRecording(input: RecordingInput | RequestObject): input is RecordingInput {
  if (typeof input === 'string') return true;
  const { name, content } = (input ?? {}) as { name?: unknown; content?: unknown };
  return typeof name === 'string' && (typeof content === 'string' || content instanceof Uint8Array);
}

/** Each recording once, and then the objects, in their order, as one recording called `requests`. */
export function asRecordings(inputs: readonly (RecordingInput | RequestObject)[]): RecordingInput[] {
  const lines = inputs.filter((input) => !isRecording(input)).map((request) => `${JSON.stringify(request)}\n`);
  const recordings = [...new Set(inputs.filter(isRecording))];
  return lines.length ? [...recordings, { name: 'requests', content: lines.join('') }] : recordings;
}
