import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMessage } from '../../src/formats/anthropic/read-blocks';
import { type Item, itemReader } from '../../src/wire/block';
import { markerSpan } from '../../src/wire/marker-span';
import { Piece, PieceStore } from '../../src/wire/pieces';
import { historySection, Section } from '../../src/wire/section';
import { anthropic, assistant, type Fields, MARKER, system, text, user } from '../support/traffic';

const readItem = itemReader(readMessage);
const fromScratch = (json: string) => new Piece(Buffer.from(json)).readBy(readItem);

/** Each puts its argument's members somewhere in a message. Only some of these places make a marker. */
const PLACES: ((add: (to: Fields) => Fields) => unknown)[] = [
  (add) => user([add(text('Hi')), text('"cache_control": {}')]),
  (add) => user([text('Hi'), add(text('Tromsø'))]),
  (add) => user([add(anthropic.result('t1'))]),
  (add) => user([anthropic.result('t1', [add(text('Shipped.'))])]),
  (add) => system([anthropic.definition(add(anthropic.tool('a')))]),
  (add) => add(user('Hi')),
  (add) => assistant([anthropic.call('t1', 'a', add({ id: 1, note: 2 }))]),
  (add) => assistant([anthropic.call('t1', 'a', add({}))]),
  (add) => assistant([{ ...anthropic.call('t1', 'a', add({ id: 1 })), ...MARKER }]),
  (add) => assistant([add(anthropic.call('t1', 'a', MARKER))]),
];
const SPELLINGS = [
  (value: unknown) => JSON.stringify(value),
  (value: unknown) => JSON.stringify(value, null, 1),
  (value: unknown) => JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, ''),
];
const twins = fc
  .tuple(
    fc.constantFrom(...PLACES),
    fc.constantFrom(...SPELLINGS),
    fc.nat(4),
    fc.constantFrom<unknown>(MARKER.cache_control, { type: 'ephemeral', ttl: '1h' }, null, 'x', 1),
  )
  .map(([place, spell, position, value]) => ({
    marked: spell(
      place((to) => Object.fromEntries(Object.entries(to).toSpliced(position, 0, ['cache_control', value]))),
    ),
    plain: spell(place((to) => to)),
  }));

test('cutting a marker out leaves the JSON that never had it', () => {
  fc.assert(
    fc.property(twins, ({ marked, plain }) => {
      const bytes = Buffer.from(marked);
      const cut = markerSpan(bytes);
      if (cut)
        expect(JSON.parse(`${bytes.subarray(0, cut.start)}${bytes.subarray(cut.end)}`)).toEqual(JSON.parse(plain));
    }),
    { numRuns: 500 },
  );
});

test('a message that lost a cache_control reads as it does from scratch', () => {
  // A block's size is its share of the piece, and is rounded twice on the short way.
  const facts = ({ blocks, markers, shorthand }: Item) => ({
    blocks: blocks.map(({ item, size, ...rest }) => rest),
    markers,
    shorthand,
  });
  let shortcuts = 0;
  fc.assert(
    fc.property(twins, ({ marked, plain }) => {
      const store = new PieceStore();
      for (const json of [marked, plain, marked, plain]) {
        const piece = store.readList(Buffer.from(`["first",${json},"last"]`), 0, 'messages').pieces[1] as Piece;
        if (piece.marked) shortcuts++;
        expect(piece.bytes.toString()).toBe(json);
        expect(facts(piece.readBy(readItem))).toEqual(facts(fromScratch(json)));
        store.advance();
      }
    }),
    { numRuns: 500 },
  );
  expect(shortcuts).toBeGreaterThan(0);
});

test('a history that resumes from an earlier one equals one built from scratch', () => {
  const items = [
    user('Hi'),
    user([text('Hi', MARKER)]),
    user([{ type: 'image', source: {} }]),
    assistant('Yes?'),
    assistant([text('Wait.'), { ...anthropic.call('t1'), ...MARKER }]),
    system([anthropic.addition('a')]),
  ].map((message) => fromScratch(JSON.stringify(message)));
  const facts = ({ blocks, stretches, ...rest }: Section) => ({ ...rest, keys: blocks.map(({ key }) => key) });
  const edits = fc.array(fc.tuple(fc.nat(3), fc.array(fc.nat(items.length - 1), { maxLength: 5 })));
  fc.assert(
    fc.property(edits, (script) => {
      let history: Item[] = [];
      for (const [dropped, added] of script) {
        history = [
          ...history.slice(0, Math.max(0, history.length - dropped)),
          ...added.map((pick) => items[pick] as Item),
        ];
        const stretch = { pointer: '/messages', first: 0, items: history };
        expect(facts(historySection(stretch))).toEqual(facts(new Section([stretch])));
      }
    }),
  );
});
