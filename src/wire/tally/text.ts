// Estimates the tokens of a text without a vocabulary, which would cost more to load than most checks take.
//
// Tokenizers cut text into runs of one kind of character, and a common run is one token. So this counts runs:
//
//     Refund| order| |482|1|,| please|.      8 runs, and 8 tokens
//
// The figures were chosen by comparing with OpenAI's o200k on prose, code, JSON and 13 other languages.

export interface TextCount {
  /** Tokens, for a tokenizer like o200k. */
  text: number;
  /** What a tokenizer that takes one digit at a time needs on top. */
  digits: number;
}

const [LOWER, UPPER, DIGIT, SPACE, BREAK, MARK, WIDE, END] = [0, 1, 2, 3, 4, 5, 6, 7];

const KINDS = Uint8Array.from({ length: 0x80 }, (_, code) => {
  if (code >= 0x61 && code <= 0x7a) return LOWER;
  if (code >= 0x41 && code <= 0x5a) return UPPER;
  if (code >= 0x30 && code <= 0x39) return DIGIT;
  if (code === 0x20 || code === 0x09) return SPACE;
  return code === 0x0a || code === 0x0d ? BREAK : MARK;
});

/** Tokens for each UTF-16 unit below a code. */
const SCRIPTS: [below: number, tokens: number][] = [
  [0x00c0, 1], // signs such as ° and «
  [0x0370, 0.9], // accented Latin letters, which also mark words that English-heavy vocabularies split
  [0x0400, 0.38], // Greek
  [0x0530, 0.26], // Cyrillic
  [0x0900, 0.36], // Armenian, Hebrew, Arabic
  [0x1e00, 0.4], // India and South-East Asia
  [0x2000, 0.3], // Vietnamese
  [0x2500, 1], // dashes, quotes, arrows
  [0x2600, 0.3], // box drawing, which repeats
  [0x3040, 1], // symbols
  [0x3100, 0.6], // kana
  [0xac00, 0.72], // Chinese characters
  [0xd800, 0.68], // Hangul
  [0x10000, 1], // half of an emoji
];

function wideTokens(code: number): number {
  let row = 0;
  while (code >= (SCRIPTS[row] as [number, number])[0]) row++;
  return (SCRIPTS[row] as [number, number])[1];
}

/** The tokens of a run of ASCII characters of one kind, given the kinds on either side. */
function runTokens(kind: number, length: number, previous: number, next: number): number {
  switch (kind) {
    case LOWER:
      return (previous === WIDE ? 0.4 : 1) + Math.max(0, length - 7) * (previous === SPACE ? 0.06 : 0.2);
    case UPPER: {
      // The last capital before small letters belongs to their word.
      const capitals = next === LOWER ? length - 1 : length;
      return capitals && 0.9 + capitals * 0.13;
    }
    case DIGIT:
      return Math.ceil(length / 3);
    case SPACE:
      // The last space joins what follows, unless that is a number.
      return (length > 1 ? 1 + (length >> 6) : 0) + (next === DIGIT ? 1 : 0);
    case BREAK:
      return previous === MARK ? 0 : 1;
    default:
      // A lone mark often joins the word after it, as in `_id` and `.map`. A long run is mostly a ruled line.
      if (length === 1) return previous !== SPACE && next <= UPPER ? 0.3 : 1;
      return length <= 8 ? 0.7 + length * 0.17 : 2 + length / 32;
  }
}

export function countText(text: string, count: TextCount): void {
  let tokens = 0;
  let previous = END;
  let kind = END;
  let start = 0;
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : -1;
    const next = code < 0 ? END : code < 0x80 ? (KINDS[code] as number) : WIDE;
    if (next === WIDE) tokens += wideTokens(code);
    if (next === kind) continue;
    const length = i - start;
    if (kind < WIDE) tokens += runTokens(kind, length, previous, next);
    if (kind === DIGIT) count.digits += length - Math.ceil(length / 3);
    previous = kind;
    kind = next;
    start = i;
  }
  count.text += tokens;
}
