// The prefix tree against a plain model, which keeps every entry in a list and tries them all.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTokens } from '../../src/check/cache/tokens';
import { RunChecker } from '../../src/check/run-checker';
import { PieceStore } from '../../src/wire/pieces';
import {
  anthropic,
  checkEntries,
  gemini,
  LONG_TEXT,
  MARKER,
  type Request,
  responses,
  text,
  turns,
} from '../support/traffic';

interface Entry {
  keys: string[];
  lifetime: number;
  expires: number;
}

interface Move {
  system: number;
  words: number[];
  markers: number[];
  hour: boolean;
  pause: number;
}

/** Texts that differ from their first letter, and are too short to be shared in part. */
const WORDS = ['Alpha', 'Beta', 'Gamma'].map((word) => `${word} ${'rides a bicycle. '.repeat(45)}`);
const SYSTEMS = ['One', 'Two'].map((word) => `${word} ${'Sell parts. '.repeat(50)}`);

const moves = fc.array(
  fc.record({
    system: fc.constantFrom(0, 0, 0, 0, 1),
    // Mostly the first text, so that histories share long starts.
    words: fc.array(fc.constantFrom(...Array(40).fill(0), 1, 2), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    }),
    markers: fc.uniqueArray(fc.nat(29), { minLength: 1, maxLength: 4 }),
    hour: fc.boolean(),
    pause: fc.constantFrom(1, 1, 100, 250, 2000),
  }),
  { minLength: 2, maxLength: 12 },
);

const onClaude = ({ system, words, markers, hour }: Move) => {
  const marker = hour ? { cache_control: { type: 'ephemeral', ttl: '1h' } } : MARKER;
  const messages = turns(...words.map((word) => WORDS[word])).map(({ role, content }, index) => ({
    role,
    content: [text(content as string, markers.includes(index) ? marker : {})],
  }));
  return anthropic.request(messages, { system: SYSTEMS[system] });
};

const onGpt = (model: string) => (move: Move) =>
  responses.request(turns(...move.words.map((word) => WORDS[word])), {
    model,
    instructions: SYSTEMS[move.system],
    ...(model === 'gpt-5' ? { prompt_cache_retention: 'in_memory' } : {}),
  });

interface Terms {
  build(move: Move): Request;
  /** The lengths of the prefixes that a request looks from, and those that it leaves. */
  sought(move: Move): number[];
  left(move: Move): number[];
  lifetime(move: Move): number;
  lookback: number;
  step: number;
  paysForWrites: boolean;
}

const marked = ({ markers, words }: Move) =>
  markers
    .filter((index) => index < words.length)
    .map((index) => index + 2)
    .sort((a, b) => a - b);
const whole = ({ words }: Move) => [words.length + 1];
const everyLength = ({ words }: Move) => [0, ...words].map((_, index) => index + 1);

const HOSTS: [string, Terms][] = [
  [
    'markers',
    {
      build: onClaude,
      sought: marked,
      left: marked,
      lifetime: ({ hour }) => (hour ? 3600 : 300),
      lookback: 20,
      step: 1,
      paysForWrites: true,
    },
  ],
  [
    'message ends',
    {
      build: onGpt('gpt-5.6'),
      sought: whole,
      left: whole,
      lifetime: () => 1800,
      lookback: 99,
      step: 1,
      paysForWrites: true,
    },
  ],
  [
    'every prefix',
    {
      build: onGpt('gpt-5'),
      sought: whole,
      left: everyLength,
      lifetime: () => 3600,
      lookback: 99,
      step: 128,
      paysForWrites: false,
    },
  ],
];

function plainly(entries: Entry[], move: Move, before: number[], now: number, terms: Terms) {
  const keys = [`system ${move.system}`, ...move.words.map(String)];
  const served = (length: number) => {
    const tokens = before[length] - (before[length] % terms.step);
    return tokens >= 1024 ? tokens : 0;
  };
  const isPrefix = (entry: Entry) => entry.keys.every((key, index) => key === keys[index]);
  const inReach = ({ keys: { length } }: Entry) =>
    terms.sought(move).some((from) => length <= from && from - length < terms.lookback);
  const [hit] = entries
    .filter((it) => it.expires >= now && isPrefix(it) && inReach(it))
    .sort((a, b) => b.keys.length - a.keys.length);
  const read = hit ? served(hit.keys.length) : 0;
  if (hit) hit.expires = Math.max(hit.expires, now + hit.lifetime);
  const left = terms.left(move).filter(served);
  for (const length of left) {
    const known = entries.find((it) => it.keys.length === length && isPrefix(it));
    const lifetime = terms.lifetime(move);
    if (known) Object.assign(known, { lifetime, expires: Math.max(known.expires, now + lifetime) });
    else entries.push({ keys: keys.slice(0, length), lifetime, expires: now + lifetime });
  }
  return { read, written: terms.paysForWrites ? Math.max(0, ...left.map((length) => served(length) - read)) : 0 };
}

test.each(HOSTS)('a host that caches at %s reads and writes what the plain model does', (_, terms) => {
  let reads = 0;
  fc.assert(
    fc.property(moves, (script) => {
      const checker = new RunChecker({ source: 'log', store: new PieceStore() });
      const entries: Entry[] = [];
      let now = 1_800_000_000;
      for (const move of script) {
        now += move.pause;
        const { url, body } = terms.build(move);
        const context = checker.add({ url, time: now * 1000, body: Buffer.from(JSON.stringify(body)) });
        if (!context) throw new Error('not read');
        expect(context.use).toMatchObject(plainly(entries, move, countTokens(context.request).before, now, terms));
        reads += Math.sign(context.use.read);
      }
    }),
    { numRuns: 150 },
  );
  expect(reads).toBeGreaterThan(20);
});

const tokensOf = async (entries: unknown[]) =>
  (await checkEntries(entries)).runs[0].requests.map(({ tokens }) => tokens);

test('a host that caches every prefix reads the start of a text that differs at its end', async () => {
  const ask = (name: string) =>
    responses.request('Hi', { model: 'gpt-5', instructions: `${LONG_TEXT} You help ${name}.` });
  const [first, second] = await tokensOf([ask('Ada'), ask('Bo')]);
  expect(second.read % 128).toBe(0);
  expect(first.input - second.read).toBeLessThan(160);
});

test('it does so however many other texts came in between', async () => {
  const ask = (document: number, question: string) =>
    responses.request(`Document ${document}. ${LONG_TEXT} ${question}`, { model: 'gpt-5' });
  const documents = [...Array(40).keys()];
  const tokens = await tokensOf(['Who?', 'Why?'].flatMap((question) => documents.map((it) => ask(it, question))));
  expect(tokens.map(({ input, read }) => input - read < 200)).toEqual([
    ...documents.map(() => false),
    ...documents.map(() => true),
  ]);
});

test('a request that failed leaves nothing', async () => {
  const request = anthropic.request(turns('Hi'), { system: LONG_TEXT, ...MARKER });
  const tokens = await tokensOf([{ ...request, status: 529 }, request, request]);
  expect(tokens.map(({ read, written }) => [read > 0, written > 0])).toEqual([
    [false, false],
    [false, true],
    [true, false],
  ]);
});

test('a request that turns writes off reads, and leaves nothing', async () => {
  const ask = (more = {}) => gemini.request([gemini.user({ text: LONG_TEXT })], more);
  const off = ask({ cacheControl: { mode: 'OFF' } });
  expect((await tokensOf([off, ask(), off])).map(({ read }) => read > 0)).toEqual([false, false, true]);
});

test('each host and model has a cache of its own', async () => {
  const request = responses.request('Hi', { instructions: LONG_TEXT });
  const elsewhere = { ...request, url: 'https://shop.openai.azure.com/openai/v1/responses' };
  const other = responses.request('Hi', { instructions: LONG_TEXT, model: 'gpt-6-sol' });
  expect((await tokensOf([request, elsewhere, other, request])).map(({ read }) => read > 0)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test('history that the server holds is counted, and read', async () => {
  const first = { ...responses.request(LONG_TEXT), response: { id: 'r1', output: [] } };
  const [one, two] = await tokensOf([first, responses.request('Thanks.', { previous_response_id: 'r1' })]);
  expect(two.input).toBeGreaterThan(one.input);
  expect(two.read).toBe(one.written);
});
