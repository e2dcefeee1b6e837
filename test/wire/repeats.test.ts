import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonSpan } from '../../src/json/parse';
import { endOfValue } from '../../src/json/spans';
import { Piece, PieceStore } from '../../src/wire/pieces';
import { anthropic, assistant, chat, MARKER, type Request, system, text, user } from '../support/traffic';
import { runWith } from '../support/traffic-store';

/** Scans and parses every piece anew. */
class UnsharedStore extends PieceStore {
  override read(bytes: Buffer, start: number) {
    const span = Buffer.from(bytes.subarray(start, endOfValue(bytes, start)));
    parseJsonSpan(span, 0, span.length);
    return new Piece(span);
  }
}

const CHANGES = ['say', 'say', 'call', 'call', 'retry', 'edit', 'drop', 'system', 'tool', 'reorder', 'mark'] as const;
const moves = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...CHANGES), fc.nat(3)), { minLength: 2, maxLength: 25 });

/** Three conversations that share most of their words. */
function play(script: [number, (typeof CHANGES)[number], number][], onClaude: boolean): Request[] {
  const states = [0, 1, 2].map(() => ({ prompt: 'Help.', tools: ['a', 'b'], history: [user('hi')] as unknown[] }));
  return script.map(([who, change, pick], index) => {
    const state = states[who] as (typeof states)[number];
    const id = `call_number_${index}`;
    const exchange = onClaude
      ? [assistant([anthropic.call(id, 'a')]), user([anthropic.result(id)])]
      : [chat.call(id, 'a'), chat.result(id)];
    if (change === 'say') state.history.push(assistant(`Reply ${pick}`), user(`Question ${pick}`));
    if (change === 'call') state.history.push(...exchange);
    if (change === 'edit') state.history[0] = user(`hi ${pick}`);
    if (change === 'mark') state.history[0] = user([text('hi', MARKER)]);
    if (change === 'drop') state.history.splice(1, pick);
    if (change === 'system') state.prompt = `Help ${pick}.`;
    if (change === 'tool') state.tools.push(`tool_${pick}`);
    if (change === 'reorder') state.tools.reverse();
    return onClaude
      ? anthropic.request([...state.history], {
          system: state.prompt,
          tools: state.tools.map((it) => anthropic.tool(it)),
        })
      : chat.request([system(state.prompt), ...state.history], { tools: state.tools.map((it) => chat.tool(it)) });
  });
}

test('skipping a repeat never changes a verdict', () => {
  fc.assert(
    fc.property(moves, fc.boolean(), (script, onClaude) => {
      const requests = play(script, onClaude);
      expect(runWith(new PieceStore(), requests)).toEqual(runWith(new UnsharedStore(), requests));
    }),
    { numRuns: 300 },
  );
});

test('a long list is cut into the same pieces, whatever came before it', () => {
  const edits = fc.array(fc.tuple(fc.nat(90), fc.nat(2), fc.constantFrom(',', ',', ',', ', ')), { maxLength: 12 });
  fc.assert(
    fc.property(edits, (script) => {
      const store = new PieceStore();
      const elements = Array.from({ length: 70 }, (_, index) => `{"n":${index % 45}}`);
      for (const [place, removed, separator] of script) {
        elements.splice(place, removed, `"edit ${place}"`);
        const bytes = Buffer.from(`[${elements.join(separator)}]`);
        for (let repeat = 0; repeat < 3; repeat++) {
          const { pieces, end } = store.readList(bytes, 0, 'messages');
          expect([pieces.map((piece) => piece.bytes.toString()), end]).toEqual([elements, bytes.length]);
        }
      }
    }),
  );
});
