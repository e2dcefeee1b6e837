import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunChecker } from '../../src/check/run-checker';
import { readBody } from '../../src/formats/read-body';
import { PieceStore } from '../../src/wire/pieces';
import {
  anthropic,
  assistant,
  chat,
  converse,
  type Fields,
  gemini,
  LONG_TEXT,
  MARKER,
  type Request,
  responses,
  system,
  text,
  user,
} from '../support/traffic';

interface State {
  prompt: string;
  tools: string[];
  history: Fields[];
  /** Picks the settings, headers and markers. */
  variant: number;
}

interface Dialect {
  ask(words: string): Fields;
  say(words: string): Fields;
  exchange(id: string): Fields[];
  /** Messages that bear on more than the history. */
  odd: Fields[];
  request(state: State): Request;
}

function withMarkers(history: Fields[], count: number) {
  const marked = history.filter(({ role }) => role === 'user').slice(-count);
  return history.map((message) => {
    if (!count || !marked.includes(message)) return message;
    const content = message.content as Fields[];
    return { ...message, content: content.with(-1, { ...content.at(-1), ...MARKER }) };
  });
}

const claude = (model: string): Dialect => ({
  ask: (words) => user([text(words)]),
  say: (words) => assistant([text(words)]),
  exchange: (id) => [
    assistant([{ type: 'thinking', thinking: `On ${id}.`, signature: id }, anthropic.call(id, 'a')]),
    user([anthropic.result(id)]),
  ],
  odd: [
    user([{ type: 'document', source: { type: 'text', data: 'Rules.' }, citations: { enabled: true } }]),
    system([anthropic.addition('b')]),
    system([text('Hurry.')]),
  ],
  request: ({ prompt, tools, history, variant }) =>
    anthropic.request(
      withMarkers(history, [1, 2, 0, 1][variant] as number),
      {
        model,
        system: [text(prompt, MARKER)],
        tools: tools.map((it) => anthropic.tool(it, { defer_loading: it === 'b' })),
        tool_choice: variant === 2 ? { type: 'tool', name: 'tool_1' } : undefined,
      },
      [undefined, [], [], ['files-api-2025-04-14']][variant],
    ),
});

const DIALECTS: Record<string, Dialect> = {
  'Claude that keeps its thinking': claude('claude-opus-4-8'),
  'Claude that drops it': claude('claude-sonnet-4-0'),
  'Chat Completions': {
    ask: user,
    say: assistant,
    exchange: (id) => [chat.call(id, 'a'), chat.result(id)],
    odd: [system('Hurry.'), system('Answer in JSON.'), assistant('')],
    request: ({ prompt, tools, history, variant }) =>
      chat.request([...(variant === 3 ? [] : [system(prompt)]), ...history], {
        tools: tools.map((it) => chat.tool(it)),
        response_format: variant === 1 ? { type: 'json_object' } : undefined,
      }),
  },
  Responses: {
    ask: user,
    say: assistant,
    exchange: (id) => [
      { type: 'reasoning', summary: [], encrypted_content: id.repeat(50) },
      responses.call(id, 'a'),
      responses.result(id),
    ],
    odd: [responses.added(responses.tool('c')), system('Hurry.'), responses.call('call_unanswered')],
    request: ({ prompt, tools, history, variant }) =>
      responses.request(history, {
        model: variant === 1 ? 'gpt-5' : 'gpt-5.6',
        instructions: prompt,
        tools: variant === 3 ? undefined : tools.map((it) => responses.tool(it)),
      }),
  },
  generateContent: {
    ask: (words) => gemini.user({ text: words }),
    say: (words) => gemini.model({ text: words }),
    exchange: (id) => [gemini.model(gemini.call('a', { id })), gemini.user(gemini.result('a'))],
    odd: [gemini.user(), gemini.model(gemini.call('b')), gemini.user({ text: LONG_TEXT })],
    request: ({ prompt, tools, history, variant }) =>
      gemini.request(
        history,
        { systemInstruction: { parts: [{ text: prompt }] }, ...gemini.tools(...tools) },
        variant === 1 ? 'gemini-3-flash-preview' : undefined,
      ),
  },
  Converse: {
    ask: (words) => user([{ text: words }]),
    say: (words) => assistant([{ text: words }]),
    exchange: (id) => [assistant([converse.call(id, 'a')]), user([converse.result(id)])],
    odd: [user([converse.point]), user([{ text: 'Go on.' }, converse.point]), assistant([converse.call('unanswered')])],
    request: ({ prompt, tools, history, variant }) =>
      converse.request(history, {
        system: [{ text: prompt }, converse.point],
        ...(variant !== 1 && converse.tools(...tools)),
      }),
  },
};

const USUAL = ['say', 'call', 'retry'] as const;
const RARE = ['edit', 'drop', 'rewind', 'system', 'tool', 'reorder', 'variant', 'odd', 'odd start', 'pause'] as const;
const CHANGES = [...USUAL, ...USUAL, ...USUAL, ...USUAL, ...RARE];
const moves = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...CHANGES), fc.nat(3)), {
  minLength: 10,
  maxLength: 40,
  size: 'max',
});

/** Three conversations that share most of their words. */
function play(script: [number, (typeof CHANGES)[number], number][], dialect: Dialect) {
  const states = [0, 1, 2].map(
    (): State => ({ prompt: LONG_TEXT.slice(0, 9000), tools: ['a', 'b'], history: [dialect.ask('hi')], variant: 0 }),
  );
  let time = 1.8e12;
  return script.map(([who, change, pick], index) => {
    const state = states[who] as State;
    const { history } = state;
    const odd = dialect.odd[pick % 3] as Fields;
    if (change === 'say')
      history.push(dialect.say(`Reply ${index}`), dialect.ask(`Question ${history.length} ${pick}`));
    if (change === 'call') history.push(...dialect.exchange(`call_number_${index}`));
    if (change === 'edit') history[0] = dialect.ask(`hi ${pick}`);
    if (change === 'drop') history.splice(1, pick);
    if (change === 'rewind') history.splice(history.length - pick);
    if (change === 'system') state.prompt += ` Rule ${pick}.`;
    if (change === 'tool') state.tools.push(`tool_${pick}`);
    if (change === 'reorder') state.tools.reverse();
    if (change === 'variant') state.variant = pick;
    if (change === 'odd') history.push(odd);
    if (change === 'odd start') history.unshift(odd);
    time += change === 'pause' ? 400_000 : 1000;
    const { url, headers, body } = dialect.request(state);
    return { url, time, headers: headers as Record<string, string>, body: Buffer.from(JSON.stringify(body)) };
  });
}

test.each(Object.entries(DIALECTS))('skipping a repeat never changes a report: %s', (_, dialect) => {
  fc.assert(
    fc.property(moves, (script) => {
      const [sharing, apart] = [0, 1].map(() => new RunChecker({ source: 'log', store: new PieceStore() }));
      for (const capture of play(script, dialect)) {
        sharing?.add(capture);
        apart?.add({ ...capture, pieces: readBody(capture.body, new PieceStore()) });
      }
      expect(sharing?.finish()).toEqual(apart?.finish());
    }),
    { numRuns: 45 },
  );
});

test('a body that differs from earlier ones in its history alone shares their frame', () => {
  const store = new PieceStore();
  const frameOf = (words: string, more: Fields = {}) =>
    readBody(Buffer.from(JSON.stringify(chat.request([user(words)], { stream: true, ...more }).body)), store).frame;
  const [first, second, third] = ['One', 'Two', 'Three'].map((words) => frameOf(words));
  expect([first, second]).toEqual([undefined, expect.anything()]);
  expect(third).toBe(second);
  expect(frameOf('Four', { stream: false })).toBeUndefined();
  expect(frameOf('Five', { model: 'gpt-6' })).toBeUndefined();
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

test('a piece that the store has dropped holds none of those that followed it', () => {
  const store = new PieceStore();
  const windowAt = (start: number) => JSON.stringify([0, 1, 2].map((offset) => `${start + offset} ${LONG_TEXT}`));
  const [oldest] = store.readList(Buffer.from(windowAt(0)), 0, 'messages').pieces;
  expect(oldest.next).toBeDefined();
  for (let start = 1; start < 1000; start++) {
    store.readList(Buffer.from(windowAt(start)), 0, 'messages');
    store.advance();
  }
  expect(oldest.next).toBeUndefined();
});
