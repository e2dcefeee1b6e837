// Most of a large cassette is base64, which a YAML parser walks a character at a time. This swaps it for short
// tokens before parsing. Lines keep their numbers.

export interface Lifted {
  text: string;
  takeBinary(scalar: string): string;
  restore(text: string): string;
  /** False if what looked like a `!!binary` block was really text inside another scalar. */
  isSound(): boolean;
}

const TOKEN = 'WirecheckLifted';
const TOKENS = new RegExp(`${TOKEN}(\\d+)x`, 'g');
const BINARY_HEAD = / !!?binary \|-?\r?\n( +)(?=\S)/g;
const LONG_LINE = 2048;
/** The first characters stay, since they may end an escape such as `\u00e9`. */
const BASE64_RUN = /(?<![\w+/=-])([\w+/=-]{16})([\w+/=-]{1000}[\w+/=-]*)/g;

export function notLifted(text: string): Lifted {
  return { text, takeBinary: (scalar) => scalar, restore: (value) => value, isSound: () => true };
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
    result += text.slice(copied, start) + lift(text.slice(start, end)) + '\n'.repeat(lines);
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

export function liftMedia(original: string): Lifted {
  if (original.includes(TOKEN)) return notLifted(original);
  const runs: string[] = [];
  const lift = (run: string): string => `${TOKEN}${runs.push(run) - 1}x`;
  const withoutBlocks = liftBinaryBlocks(original, lift);
  let blocksLeft = runs.length;
  const text = liftLongRuns(withoutBlocks, lift);
  const restore = (value: string): string =>
    runs.length ? value.replace(TOKENS, (token, index: string) => runs[Number(index)] ?? token) : value;
  return {
    text,
    restore,
    takeBinary(scalar) {
      if (scalar.startsWith(TOKEN)) blocksLeft--;
      return restore(scalar);
    },
    isSound: () => blocksLeft === 0,
  };
}
