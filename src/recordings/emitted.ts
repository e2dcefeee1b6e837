import { stringify } from '../json/value';
import type { Capture } from '../wire/capture';

/** One line of `--emit`, in parts. The body is kept byte for byte: as a string, if it would not fit on a line. */
export function emittedLine(capture: Capture): (string | Buffer)[] {
  const { source, target, script, conversation, step, restart, url, headers, status, body, response } = capture;
  const time = capture.time === undefined ? undefined : new Date(capture.time).toISOString();
  const fields = { source, target, script, conversation, step, restart, time, url, headers, status };
  const envelope = JSON.stringify(fields).slice(0, -1);
  const fits = body[0] === 0x7b && body.at(-1) === 0x7d && !body.includes(0x0a);
  const answer = response === undefined || typeof response === 'function' ? '' : `,"response":${stringify(response)}`;
  return [
    `${envelope}${envelope.length > 1 ? ',' : ''}"body":`,
    fits ? body : JSON.stringify(body.toString()),
    `${answer}}\n`,
  ];
}
