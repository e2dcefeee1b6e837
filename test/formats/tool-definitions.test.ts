import { expect, test } from 'vitest';
import { valueAt } from '../../src/json/value';
import { definitionOf, definitionsIn } from '../../src/wire/tool-definition';
import { readPrompt } from '../support/prompts';

const schema = { type: 'object', properties: { headers: { type: 'string' } } };
const described = { name: 'fetch', description: 'Gets a page.' };
const flat = { type: 'function', ...described, parameters: schema, strict: true };
const wrapped = { type: 'function', function: { ...described, parameters: schema, strict: true } };
const claude = { ...described, input_schema: schema, strict: true };
const addition = { type: 'tool_addition', tool: { type: 'tool_definition', definition: claude } };

const blocksOf = ({ tools, history }) => [...tools.blocks, ...history.blocks];

test.each([
  ['responses', { tools: [flat] }],
  ['responses', { tools: [{ type: 'namespace', name: 'web', tools: [flat] }] }],
  ['responses', { input: [{ type: 'tool_search_output', tools: [flat] }] }],
  ['responses', { input: [{ type: 'configuration_update', tools: { add: [{ definition: flat }] } }] }],
  ['chat', { tools: [wrapped] }],
  ['chat', { functions: [wrapped.function] }],
  ['chat', { messages: [{ role: 'system', tools: [wrapped] }] }],
  ['anthropic', { tools: [claude] }],
  ['anthropic', { messages: [{ role: 'system', content: [addition] }] }],
  [
    'converse',
    { toolConfig: { tools: [{ toolSpec: { ...described, inputSchema: { json: schema }, strict: true } }] } },
  ],
  ['gemini', { tools: [{ function_declarations: [{ ...described, parameters_json_schema: schema }] }] }],
])('%s hands over a definition, and where its schema is: %#', (format, body) => {
  const [block] = blocksOf(readPrompt(format, body));
  const definition = definitionOf(block, block.events[0]);
  expect(definition).toMatchObject({ ...described, kind: 'function', schema, strict: format !== 'gemini' });
  expect(valueAt(block.item.piece.value, ...String(definition?.schemaPath).split('/').slice(1))).toEqual(schema);
  expect(block.events[0]).not.toHaveProperty('definition');
});

test.each([
  ['responses', [{ type: 'custom', ...described }, { type: 'web_search' }]],
  ['chat', [{ type: 'custom', custom: described }, { type: 'web_search' }]],
])('%s tells a freeform tool from a hosted one', (format, tools) => {
  expect(blocksOf(readPrompt(format, { tools })).flatMap(definitionsIn)).toMatchObject([
    { ...described, kind: 'freeform' },
    { name: 'web_search', kind: 'hosted' },
  ]);
});

test('tools at the head of the input are the tool list, and system text may follow them', () => {
  const input = [
    { type: 'additional_tools', role: 'developer', tools: [flat, { type: 'custom', name: 'apply_patch' }] },
    { role: 'developer', content: 'You write code.' },
    { role: 'user', content: 'Hi' },
  ];
  const { tools, system, history } = readPrompt('responses', { input });
  expect(tools.blocks.map(({ name }) => name)).toEqual(['fetch', 'apply_patch']);
  expect([tools.pointer(1), system.pointer(0), history.pointer(0)]).toEqual([
    '/input/0/tools/1',
    '/input/1/content',
    '/input/2/content',
  ]);
});
