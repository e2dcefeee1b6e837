import { FORMATS } from '../../src/formats';
import { readBody } from '../../src/formats/read-body';
import type { FormatName } from '../../src/providers/format-names';
import { PieceStore } from '../../src/wire/pieces';

/** One body as its format's reader sees it. */
export function readPrompt(format: string, body: unknown) {
  const pieces = readBody(Buffer.from(JSON.stringify(body)), new PieceStore());
  return FORMATS[format as FormatName].read(pieces, { format: format as FormatName });
}
