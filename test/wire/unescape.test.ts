import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Unescaper } from '../../src/json/unescape';

const unit = fc.oneof(fc.nat(0xffff), fc.nat(0x7f), fc.integer({ min: 0xd800, max: 0xdfff }));
const fragment = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 4 }).map((words) => JSON.stringify(words).slice(1, -1)),
  fc.constantFrom('\\"', '\\\\', '\\/', '\\b', '\\f', '\\n', '\\r', '\\t', 'u0041', '\\uD83D\\uDEB2'),
  unit.map((code) => `\\u${code.toString(16).padStart(4, '0')}`),
);
const inside = fc.array(fragment).map((fragments) => fragments.join(''));

test('a string gives the bytes of what JSON.parse gives, and its own end', () => {
  const strings = new Unescaper();
  fc.assert(
    fc.property(inside, (words) => {
      const bytes = Buffer.from(`["${words}","\\u0041"]`);
      expect(strings.read(bytes, 1)).toEqual([Buffer.from(JSON.parse(`"${words}"`)), Buffer.byteLength(words) + 3]);
    }),
    { numRuns: 500 },
  );
});

test('a malformed or cut-off string is refused', () => {
  const ending = fc.constantFrom('', '\\', '\\u12', '\\u12"', '\\x"', '\\é"', '\\U0041"', '\n"', '\\ud83d\\u"');
  fc.assert(
    fc.property(inside, ending, (words, end) => {
      expect(() => new Unescaper().read(Buffer.from(`"${words}${end}`), 0)).toThrow();
    }),
  );
});
