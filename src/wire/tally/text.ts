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

// Asking at each character whether its run has ended makes the processor guess wrong at every word, which took most of
// the time. So the count is a state machine. A state is a run's kind and length, and the kind before it. A step is a
// state and the next character's kind, and is worked out when it is first taken.

/** A run that is longer counts as several. */
const LONGEST_RUN = 127;
const STEPS = (LONGEST_RUN + 1) << 9;
const stateOf = (length: number, previous: number, kind: number): number =>
  (length << 9) | (previous << 6) | (kind << 3);

const stateAfter = new Uint16Array(STEPS);
const tokensOfStep = new Float64Array(STEPS);
const digitsOfStep = new Uint8Array(STEPS);

function workOut(step: number): number {
  const [length, previous, kind, next] = [step >> 9, (step >> 6) & 7, (step >> 3) & 7, step & 7];
  const goesOn = next === kind && length < LONGEST_RUN;
  if (!goesOn && kind < WIDE) tokensOfStep[step] = runTokens(kind, length, previous, next);
  if (!goesOn && kind === DIGIT) digitsOfStep[step] = length - Math.ceil(length / 3);
  stateAfter[step] = goesOn ? stateOf(length + 1, previous, kind) : stateOf(1, kind, next);
  return stateAfter[step];
}

export function countText(text: string, count: TextCount): void {
  let tokens = 0;
  let digits = 0;
  let state = stateOf(0, END, END);
  for (let i = 0, { length } = text; i <= length; i++) {
    const code = i < length ? text.charCodeAt(i) : -1;
    if (code >= 0x80) tokens += wideTokens(code);
    const step = state | (code < 0 ? END : code < 0x80 ? (KINDS[code] as number) : WIDE);
    state = stateAfter[step] || workOut(step);
    tokens += tokensOfStep[step] as number;
    digits += digitsOfStep[step] as number;
  }
  count.text += tokens;
  count.digits += digits;
}
