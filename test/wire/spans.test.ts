import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readBody } from '../../src/formats/read-body';
import { parseJson } from '../../src/json/parse';
import { JsonError } from '../../src/json/spans';
import { isObject, type Json, stringify } from '../../src/json/value';
import { openRecording } from '../../src/recordings';
import { sourceOfChunks } from '../../src/recordings/window';
import { memberValue } from '../../src/wire/body';
import { PieceStore } from '../../src/wire/pieces';

const INVALID = Symbol('invalid');
const RUNS = { numRuns: 1000 };

function oracle(bytes: Buffer) {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return INVALID;
  }
}

/** Any failure other than a `JsonError` fails the test. */
function outcome(read: () => Json) {
  try {
    return JSON.parse(stringify(read()));
  } catch (error) {
    if (error instanceof JsonError) return INVALID;
    throw error;
  }
}

function bodyValue(bytes: Buffer, store: PieceStore): Json {
  const body = readBody(bytes, store);
  return Object.fromEntries(body.keys.map((key) => [key, memberValue(body, key)]));
}

const space = fc.constantFrom('', '', '', ' ', '\t', '\r', '  ');
const key = fc.constantFrom(
  '"a"',
  '"2"',
  '"1"',
  '""',
  '"__proto__"',
  '"toJSON"',
  '"\\u0061"',
  '"messages"',
  '"system"',
);
const scalar = fc.oneof(
  fc.constantFrom('null', 'true', 'false', '0', '-0', '1', '12', '1.0', '1E+3', '1e400', '12345678901234567890'),
  fc.constantFrom('"\\\\"', '"\\""', '"\\\\\\""', '"]}"', '"\\ud800"', '"\\/"'),
  fc.string({ unit: 'grapheme', maxLength: 5 }).map((words) => JSON.stringify(words)),
);
const listOf = (part: fc.Arbitrary<string>, open: string, close: string) =>
  fc.tuple(fc.array(part, { maxLength: 4 }), space).map(([parts, gap]) => open + gap + parts.join(`${gap},`) + close);
const member = (value: fc.Arbitrary<string>) =>
  fc.tuple(key, space, value).map(([name, gap, written]) => `${name}${gap}:${gap}${written}`);
const { value, object } = fc.letrec<Record<'value' | 'object', string>>((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, scalar, listOf(tie('value'), '[', ']'), tie('object')),
  object: listOf(member(tie('value')), '{', '}'),
}));

const edit = fc.record({
  at: fc.nat(),
  cut: fc.nat(2),
  insert: fc.constantFrom('', ...'"\\,:[]{}0e-. t\0'),
});

/** Pairs a text with a copy that has up to two small edits, and is still text that `JSON.parse` could be given. */
function withMutant(texts: fc.Arbitrary<string>) {
  return fc
    .tuple(texts, fc.array(edit, { maxLength: 2 }))
    .map(([written, edits]) => {
      const original = Buffer.from(written);
      const mutant = edits.reduce((bytes, { at, cut, insert }) => {
        const start = at % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, start), Buffer.from(insert), bytes.subarray(start + cut)]);
      }, original);
      return { original, mutant };
    })
    .filter(({ mutant }) => isUtf8(mutant));
}

describe('agreement with JSON.parse', () => {
  test('parseJson', () => {
    fc.assert(
      fc.property(withMutant(value), ({ mutant }) => {
        expect(outcome(() => parseJson(mutant))).toEqual(oracle(mutant));
      }),
      RUNS,
    );
  });

  test('readBody, with a store that expects the text as it was before the edits', () => {
    fc.assert(
      fc.property(withMutant(object), ({ original, mutant }) => {
        const store = new PieceStore();
        expect(outcome(() => bodyValue(original, store))).toEqual(oracle(original));
        store.advance();
        const expected = oracle(mutant);
        expect(outcome(() => bodyValue(mutant, store))).toEqual(isObject(expected) ? expected : INVALID);
      }),
      RUNS,
    );
  });

  test('a damaged line of a log is reported, unless its request is still whole', async () => {
    const line = fc
      .tuple(object, value)
      .map(
        ([content, extra]) =>
          `{"body":{"model":"m","messages":[{"role":"user","content":${content}}]},"extra":${extra}}`,
      );
    await fc.assert(
      fc.asyncProperty(withMutant(line), async ({ original, mutant }) => {
        const log = Buffer.concat([original, Buffer.from('\n'), mutant]);
        const { entries } = await openRecording(sourceOfChunks([log]), new PieceStore());
        const read: string[] = [];
        for await (const entry of entries) {
          if ('malformed' in entry) read.push('malformed');
          else if (entry.body.length) read.push(isObject(oracle(entry.body)) ? 'whole' : 'damaged');
        }
        expect(read).not.toContain('damaged');
        if (isObject(oracle(mutant))) expect(read).not.toContain('malformed');
        else expect(read.length).toBeGreaterThan(1);
      }),
      RUNS,
    );
  });

  test('a text that is cut anywhere is known to be cut off', () => {
    const whole = Buffer.from('{"model":"é\\"","n":-1.5e3,"ok":true,"messages":[{"a":[null]},"x",12] ,"system":"s"}');
    for (let length = 1; length < whole.length; length++) {
      expect(() => readBody(whole.subarray(0, length), new PieceStore()), `at ${length}`).toThrow('cut off');
    }
  });
});

describe('what JSON.parse loses', () => {
  test.each([
    '{"b":1,"2":2,"1":3}',
    '[1.0,1E3,-0,12345678901234567890,0.10]',
    '{"a":{"10":{"9":1.50}},"__proto__":{"x":1}}',
    '["\\ud800"]',
  ])('%s is written back as it was read', (written) => {
    expect(stringify(parseJson(Buffer.from(written)))).toBe(written);
  });

  test('a repeated key keeps its first place and its last value', () => {
    expect(stringify(parseJson(Buffer.from('{"2":1,"a":2,"2":3}')))).toBe('{"2":3,"a":2}');
  });

  test('a number is not taken for a known one that it starts with', () => {
    const store = new PieceStore();
    bodyValue(Buffer.from('{"input":[1]}'), store);
    expect(bodyValue(Buffer.from('{"input":[12]}'), store)).toEqual({ input: [12] });
  });
});
