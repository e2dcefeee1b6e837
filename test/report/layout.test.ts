import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { clip, clipStart, tableLines, widthOf, wrap } from '../../src/report/text/layout';

const FAMILY = '👨‍👩‍👧';
const ACCENTED = 'e\u0301';

test.each([
  ['plain', 5],
  ['✓✗…·→×○●', 8],
  ['返金', 4],
  ['✅', 2],
  [FAMILY, 2],
  [ACCENTED, 1],
])('%s takes %i columns', (text, width) => {
  expect([widthOf(text), stringWidth(text)]).toEqual([width, width]);
});

test('the short cut for common letters agrees with the full tables', () => {
  const characters = Array.from({ length: 0x2800 }, (_, code) => `a${String.fromCharCode(code)}`);
  expect(characters.filter((text) => widthOf(text) !== stringWidth(text))).toEqual([]);
});

test('clipping keeps a character whole, at either end', () => {
  expect(clip(ACCENTED.repeat(6), 4)).toBe(`${ACCENTED.repeat(3)}…`);
  expect(clipStart(`a/${ACCENTED.repeat(6)}`, 4)).toBe(`…${ACCENTED.repeat(3)}`);
  expect(clip('返金する', 6)).toBe('返金…');
  expect(clipStart('👍🏽'.repeat(4), 5)).toBe('…👍🏽👍🏽');
  expect([clip('返金', 4), clipStart('返金', 4)]).toEqual(['返金', '返金']);
});

test('wrapping fills the line with wide text and loses none of it', () => {
  const text = '返金'.repeat(60);
  const lines = wrap(text, 0);
  expect(lines.map(widthOf)).toEqual([100, 100, 40]);
  expect(lines.join('')).toBe(text);
});

test('columns line up', () => {
  const rows = ['返金', ACCENTED, 'abc'].map((cell) => [cell, '|']);
  expect(tableLines(rows).map(widthOf)).toEqual([7, 7, 7]);
});
