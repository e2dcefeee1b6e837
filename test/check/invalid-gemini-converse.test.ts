import { describe } from 'vitest';
import { assistant, converse, type Fields, gemini, system, user } from '../support/traffic';
import { sentTo, testRefusals } from '../support/traffic-refusals';

describe('Gemini', () => {
  const { request, tools, model, call, result } = gemini;
  const hi = gemini.user({ text: 'Hi' });
  const answers = (...names: string[]) => gemini.user(...names.map(result));
  const both = model(call('a'), call('b'));
  const paired = request([hi, both, answers('a', 'b')]);
  const signed = { ...call('a'), thoughtSignature: 'skip_thought_signature_validator' };
  const on3 = (...contents: unknown[]) => request([hi, ...contents], {}, 'gemini-3.5-flash');
  const naming = (...names: string[]) => request([hi], tools(...names));
  const cached = (more: Fields) => request([hi], { cachedContent: 'cachedContents/1', ...more });
  const VERTEX =
    'https://aiplatform.googleapis.com/v1/projects/p/locations/l/publishers/google/models/m:generateContent';

  testRefusals([
    ['too few responses', 'error missing-result /contents/2/parts/0', request([hi, both, answers('a')]), paired],
    ['too many', 'error orphan-result /contents/2/parts/0', request([hi, model(call('a')), answers('a', 'b')]), paired],
    [
      'user contents are not merged, and model contents are',
      'error missing-result /contents/2/parts/0',
      request([hi, both, answers('a'), answers('b')]),
      request([hi, model({ text: 'Wait.' }), model(call('a')), model(call('b')), answers('a', 'b')]),
    ],
    [
      'a call that opens the history',
      'error call-position /contents/0/parts/0',
      request([both, answers('a', 'b')]),
      request([both, answers('a', 'b')], { cachedContent: 'cachedContents/1' }),
    ],
    [
      'parallel calls between their responses',
      'error missing-thought-signature /contents/3/parts/0',
      on3(model(signed), answers('a'), model(call('b')), answers('b')),
      on3(model(signed, call('b')), answers('a', 'b')),
    ],
    [
      'no signature in the current turn',
      'error missing-thought-signature /contents/1/parts/0',
      on3(model(call('a')), answers('a')),
      on3(model(call('a')), answers('a'), model({ text: 'Done.' }), hi),
    ],
    [
      'the same on Gemini 4',
      'warning missing-thought-signature /contents/1/parts/0',
      request([hi, both, answers('a', 'b')], {}, 'gemini-4-argon'),
      paired,
    ],
    ['tools beside a cache', 'error conflicting-state /cachedContent', cached(tools('a')), cached({ tools: [] })],
    [
      'a system instruction beside one',
      'error conflicting-state /cachedContent',
      cached({ system_instruction: { parts: [{ text: 'A' }] } }),
      cached({}),
    ],
    [
      'a tool config beside one',
      'error conflicting-state /cachedContent',
      cached({ toolConfig: { functionCallingConfig: { mode: 'ANY' } } }),
      cached({ toolConfig: {} }),
    ],
    [
      'a name that starts with a digit',
      'error tool-name /tools/0/functionDeclarations/0',
      naming('1a'),
      naming('_a.b:c-1'),
    ],
    [
      'a colon on Vertex',
      'warning tool-name /tools/0/functionDeclarations/0',
      sentTo(VERTEX, naming('a:b')),
      sentTo(VERTEX, naming('a.b')),
    ],
    ['two of one name', 'warning duplicate-tool /tools/0/functionDeclarations/1', naming('a', 'a'), naming('a', 'b')],
  ]);
});

describe('Converse', () => {
  const { call, result, point } = converse;
  const NOVA = 'amazon.nova-pro-v1:0';
  const LLAMA = 'meta.llama4-maverick';
  const words = { text: 'Hi' };
  const hi = user([words]);
  const request = (history: unknown[], model?: string) => converse.request(history, converse.tools('get_order'), model);
  const answering = (content: unknown[], model?: string) =>
    request([hi, assistant([call('t1')]), user(content)], model);
  const paired = answering([result('t1')]);
  const changing = (name: string) => request([hi, system([{ toolAddition: { tool: { name } } }])]);
  const hour = [user([words, { cachePoint: { type: 'default', ttl: '1h' } }])];
  const points = (count: number) => request([user(Array(count).fill([words, point]).flat())]);

  testRefusals([
    [
      'tool blocks with no toolConfig',
      'error missing-tool-config /toolConfig',
      converse.request(paired.body.messages as unknown[]),
      paired,
    ],
    [
      'a surplus result, unlike one of a server tool',
      'error orphan-result /messages/2/content/1',
      answering([result('t1'), result('t2')], NOVA),
      request([hi, assistant([call('t1'), result('t1'), words]), hi], NOVA),
    ],
    ['a missing result on Claude', 'error missing-result /messages/1/content/0', answering([words]), paired],
    ['the same on another model', 'warning missing-result /messages/1/content/0', answering([words], NOVA), paired],
    ['an empty text', 'error empty-content /messages/0/content/0', request([user([{ text: '' }])]), paired],
    [
      'an error with no content',
      'error empty-content /messages/2/content/0',
      answering([result('t1', { status: 'error', content: [] })]),
      answering([result('t1', { status: 'error' })]),
    ],
    [
      'a cachePoint that opens a message',
      'warning marker-position /messages/0/content/0',
      request([user([point, words])]),
      points(1),
    ],
    [
      'one that follows another',
      'warning marker-position /messages/0/content/2',
      request([user([words, point, point])]),
      points(2),
    ],
    ['five of them', 'error too-many-breakpoints /messages/0/content/9', points(5), points(4)],
    [
      'a video beside a result on Claude, unlike a document',
      'warning result-not-alone /messages/2/content/1',
      answering([result('t1'), { video: {} }]),
      answering([result('t1'), words, { document: {} }]),
    ],
    [
      'anything beside one on Llama',
      'warning result-not-alone /messages/2/content/1',
      answering([result('t1'), words], LLAMA),
      answering([result('t1')], LLAMA),
    ],
    [
      'a ttl on an older model',
      'warning unsupported-on-model /messages/0/content/1',
      request(hour, 'anthropic.claude-sonnet-4-20250514-v1:0'),
      request(hour),
    ],
    [
      'an addition of an undeclared tool',
      'error unknown-tool-reference /messages/1/content/0',
      changing('other'),
      changing('get_order'),
    ],
  ]);
});
