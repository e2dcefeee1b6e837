import { describe, expect, test } from 'vitest';
import {
  anthropic,
  chat,
  checkEntries,
  converse,
  type Fields,
  gemini,
  type Request,
  responses,
  system,
  user,
} from '../support/traffic';
import { refusalsOf, sentTo, testRefusals } from '../support/traffic-refusals';

const hi = user('Hi');
const declaring = (fields: Fields) =>
  gemini.request([gemini.user({ text: 'Hi' })], { tools: [{ functionDeclarations: [{ name: 'find_2', ...fields }] }] });
const SENDERS: Record<string, (schema: unknown) => Request> = {
  anthropic: (input_schema) => anthropic.request([hi], { tools: [{ name: 'find_2', input_schema }] }),
  converse: (json) =>
    converse.request([user([{ text: 'Hi' }])], {
      toolConfig: { tools: [{ toolSpec: { name: 'find_2', inputSchema: { json } } }] },
    }),
  chat: (parameters) => chat.request([hi], { tools: [chat.tool('find_2', { parameters })] }),
  responses: (parameters) => responses.request([hi], { tools: [responses.tool('find_2', { parameters })] }),
  gemini: (parameters) => declaring({ parameters }),
};
const CLAUDE = ['anthropic', 'converse'];
const GPT = ['chat', 'responses'];
const ALL = Object.keys(SENDERS);

const word = { type: 'string' };
const words = { type: 'array', items: word };
const holding = (a: unknown, more: Fields = {}) => ({ type: 'object', properties: { a }, ...more });

async function refusers(schema: unknown) {
  const names: string[] = [];
  for (const [name, send] of Object.entries(SENDERS)) {
    const { runs } = await checkEntries([send(schema)]);
    const errors =
      runs[0]?.findings.filter(({ rule, severity }) => rule === 'invalid-request' && severity === 'error') ?? [];
    for (const error of errors)
      expect(error).toMatchObject({
        cause: 'tool-schema',
        subject: 'find_2',
        message: expect.stringContaining('find_2'),
      });
    if (errors.length) names.push(name);
  }
  return names;
}

// The last column is the schema after the finding's fix. No provider may refuse that.
describe.each<[string, unknown, string[], unknown]>([
  ['anyOf at the root', holding(word, { anyOf: [{ required: ['a'] }] }), [...CLAUDE, ...GPT], holding(word)],
  ['an array at the root', words, ALL, holding(words)],
  ['no type at the root', { properties: { a: word } }, CLAUDE, holding(word)],
  ['an array with no items', holding({ type: 'array' }), [...GPT, 'gemini'], holding(words)],
  ['a tuple of draft 7', holding({ type: 'array', items: [word] }), ALL, holding(words)],
  ['a misspelt type', holding({ type: 'list' }), ALL, holding(words)],
  [
    'required on a property',
    holding({ ...word, required: true }),
    [...CLAUDE, ...GPT],
    holding(word, { required: ['a'] }),
  ],
  [
    'a list for properties',
    { type: 'object', properties: [] },
    [...CLAUDE, ...GPT],
    { type: 'object', properties: {} },
  ],
  ['brackets in a name', { type: 'object', properties: { 'filter[id]': word } }, CLAUDE, holding(word)],
  [
    'a name that is required and not defined',
    holding(word, { required: ['b'] }),
    ['gemini'],
    holding(word, { required: ['a'] }),
  ],
  ['properties on a string', holding({ ...word, properties: { b: word } }), ['gemini'], holding(word)],
])('%s', (_, schema, refusing, mended) => {
  test('is refused where it should be', async () => expect(await refusers(schema)).toEqual(refusing));
  test('is accepted everywhere once mended', async () =>
    expect(await refusalsOf(Object.values(SENDERS).map((send) => send(mended)))).toEqual([]));
});

describe("Gemini's subset", () => {
  const AT = 'tool-schema /tools/0/functionDeclarations/0/parameters/properties/a';
  const VERTEX = 'https://aiplatform.googleapis.com/v1/publishers/google/models/gemini-2.5-flash:generateContent';
  const closedObject = declaring({ parameters: holding({ type: 'object', additionalProperties: false }) });
  testRefusals([
    ...[{ const: 'x' }, { exclusiveMinimum: 0 }, { type: ['string', 'null'] }, { enum: [1] }, { $ref: '#/a' }].map(
      (schema): [string, string, Request, Request] => [
        JSON.stringify(schema),
        `error ${AT}`,
        declaring({ parameters: holding(schema) }),
        declaring({ parametersJsonSchema: holding(schema) }),
      ],
    ),
    [
      'an array as the root of JSON Schema',
      'warning tool-schema /tools/0/functionDeclarations/0/parametersJsonSchema',
      declaring({ parametersJsonSchema: words }),
      declaring({ parametersJsonSchema: holding(words) }),
    ],
    ['additionalProperties, unlike on Vertex', `error ${AT}`, closedObject, sentTo(VERTEX, closedObject)],
    [
      'a keyword, unlike a property of that name, a null or snake case',
      `warning ${AT}`,
      declaring({ parameters: holding({ oneOf: [word] }) }),
      declaring({
        parameters: { type: 'OBJECT', properties: { const: { type: 'STRING', max_length: 3, const: null } } },
      }),
    ],
  ]);
});

describe('tools outside the list', () => {
  const open = holding({ type: 'array' });
  const added = (input_schema: unknown) =>
    anthropic.request([hi, system([anthropic.definition({ name: 'b', input_schema })])], { model: 'claude-opus-5-5' });
  const local = (request: Request) => sentTo('http://localhost:8000/v1/chat/completions', request);
  const withModel = (model: string) =>
    local(chat.request([hi], { model, tools: [chat.tool('a', { parameters: open })] }));
  testRefusals([
    [
      'in additional_tools',
      'error tool-schema /input/1/tools/0/parameters/properties/a',
      responses.request([hi, responses.added(responses.tool('a', { parameters: open }))]),
      responses.request([hi, responses.added(responses.tool('a'))]),
    ],
    [
      'in a tool_addition',
      'error tool-schema /messages/1/content/0/tool/definition/input_schema',
      added(words),
      added(holding(words)),
    ],
    [
      "behind a proxy, unlike on another vendor's model",
      'warning tool-schema /tools/0/function/parameters/properties/a',
      withModel('gpt-5'),
      withModel('qwen3-32b'),
    ],
  ]);
});
