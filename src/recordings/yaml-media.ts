// Most of a large cassette is base64, which a YAML parser walks a character at a time. This swaps it for short
// tokens before the file is decoded and parsed. Lines keep their numbers.

export interface Lifted {
  text: string;
  hasLifted: boolean;
  /** Where in `text` the tag of each lifted `!!binary` block ends. */
  blockOffsets: Set<number>;
  restore(text: string): string;
}

const TOKEN = 'WirecheckLifted';
const TOKENS = new RegExp(`${TOKEN}(\\d+)x`, 'g');
/** A shorter block is not worth the trouble. */
const BINARY_HEAD = / !!?binary \|-?\r?\n( +)(?=[\w+/]{60})/g;
const LIFTED_HEAD = new RegExp(`binary(?= \\|-?\\r?\\n +${TOKEN})`, 'g');
const LONG_LINE = 2048;
/** The first characters stay, since they may end an escape such as `\u00e9`. */
const BASE64_RUN = /(?<![\w+/=-])([\w+/=-]{16})([\w+/=-]{1000}[\w+/=-]*)/g;

export function notLifted(bytes: Buffer): Lifted {
  return { text: bytes.toString(), hasLifted: false, blockOffsets: new Set(), restore: (value) => value };
}

function liftBinaryBlocks(text: string, lift: (run: string) => string): string {
  let result = '';
  let copied = 0;
  for (BINARY_HEAD.lastIndex = 0; ; BINARY_HEAD.lastIndex = copied) {
    const head = BINARY_HEAD.exec(text);
    if (!head) return result + text.slice(copied);
    const start = BINARY_HEAD.lastIndex;
    const indent = head[1] as string;
    let lines = 0;
    let end = text.indexOf('\n', start);
    for (; end >= 0 && text.startsWith(indent, end + 1); end = text.indexOf('\n', end + 1)) lines++;
    if (end < 0) end = text.length;
    // As comments, the emptied lines are no part of the scalar.
    result += text.slice(copied, start) + lift(text.slice(start, end)) + '\n#'.repeat(lines);
    copied = end;
  }
}

function liftLongRuns(text: string, lift: (run: string) => string): string {
  let result = '';
  let copied = 0;
  for (let start = 0; start + LONG_LINE < text.length; ) {
    const lastNewline = text.lastIndexOf('\n', start + LONG_LINE);
    if (lastNewline >= start) {
      start = lastNewline + 1;
      continue;
    }
    const newline = text.indexOf('\n', start + LONG_LINE);
    const end = newline < 0 ? text.length : newline;
    result +=
      text.slice(copied, start) +
      text.slice(start, end).replace(BASE64_RUN, (_, kept: string, run: string) => kept + lift(run));
    copied = start = end;
  }
  return result + text.slice(copied);
}

export function liftMedia(bytes: Buffer): Lifted {
  if (bytes.includes(TOKEN)) return notLifted(bytes);
  const runs: string[] = [];
  const lift = (run: string): string => `${TOKEN}${runs.push(run) - 1}x`;
  // Base64 is ASCII, so it can be found with each byte taken for a character, which needs no decoding.
  const rest = liftLongRuns(liftBinaryBlocks(bytes.toString('latin1'), lift), lift);
  if (!runs.length) return notLifted(bytes);
  const text = Buffer.from(rest, 'latin1').toString();
  return {
    text,
    hasLifted: true,
    blockOffsets: new Set(Array.from(text.matchAll(LIFTED_HEAD), ({ index }) => index + 'binary'.length)),
    restore: (value) => value.replace(TOKENS, (token, index: string) => runs[Number(index)] ?? token),
  };
}
