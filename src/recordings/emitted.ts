import { stringify } from '../json/value';
import type { Capture } from '../wire/capture';

/** One line of `--emit`, in parts. The body is kept byte for byte: as a string, if it would not fit on a line. */
export function emittedLine({
  source,
  target,
  step,
  restart,
  url,
  headers,
  body,
  response,
}: Capture): (string | Buffer)[] {
  const envelope = JSON.stringify({ source, target, step, restart, url, headers }).slice(0, -1);
  const fits = body[0] === 0x7b && body.at(-1) === 0x7d && !body.includes(0x0a);
  const answer = response === undefined || typeof response === 'function' ? '' : `,"response":${stringify(response)}`;
  return [
    `${envelope}${envelope.length > 1 ? ',' : ''}"body":`,
    fits ? body : JSON.stringify(body.toString()),
    `${answer}}\n`,
  ];
}
