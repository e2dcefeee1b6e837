import { describe, expect, test } from 'vitest';
import { faultsIn, functionTool, MESSAGES, stage, stepsIn } from './support';

const LOOKUP = { steps: [{ user: 'Hi' }, { call: 'get_order' }, { say: 'Found.' }] };
const SEARCH = { steps: [{ user: 'Hi' }, { search: 'parcel', finds: ['track'] }, { call: 'track' }, { say: 'Here.' }] };
const GATED = {
  capabilities: [{ id: 'refunds', tools: ['refund'] }],
  steps: [{ user: 'Hi' }, { load: 'refunds' }, { call: 'refund' }, { say: 'Paid.' }],
};
const deferred = (name: string) => functionTool(name, { defer_loading: true });
const schemaWith = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const CLIENT_SEARCH = {
  type: 'tool_search',
  execution: 'client',
  description: 'Find.',
  parameters: schemaWith({ goal: { type: 'string' } }),
};
const textIn = (output) => output.at(-1).content[0].text;

describe('a search step', () => {
  test("on the server shares a response with the next step, and returns the request's own definition", async () => {
    const { turn } = stage(SEARCH, [{ type: 'tool_search' }, deferred('track')]);
    expect(await turn('Hi')).toMatchObject([
      { type: 'tool_search_call', execution: 'server' },
      { type: 'tool_search_output', tools: [deferred('track')] },
      { type: 'function_call', name: 'track', namespace: 'track' },
    ]);
  });

  test('finds one member of a namespace, and the call names the namespace', async () => {
    const group = { type: 'namespace', name: 'shipping', tools: [deferred('track'), deferred('reroute')] };
    const [, found, call] = await stage(SEARCH, [{ type: 'tool_search' }, group]).turn('Hi');
    expect(found.tools).toEqual([{ ...group, tools: [deferred('track')] }]);
    expect(call.namespace).toBe('shipping');
  });

  test("on the client fills the search tool's own schema", async () => {
    const { turn, input, report } = stage(SEARCH, [CLIENT_SEARCH, deferred('track')]);
    const [search] = await turn('Hi');
    expect(search).toMatchObject({ type: 'tool_search_call', execution: 'client', arguments: { goal: 'parcel' } });
    input.push({
      type: 'tool_search_output',
      execution: 'client',
      call_id: search.call_id,
      tools: [deferred('track')],
    });
    await turn();
    await turn();
    expect(faultsIn(await report())).toEqual([]);
  });

  test("is a call to the agent's search function", async () => {
    const parameters = schemaWith({ limit: { type: 'integer' }, queries: { type: 'array' } });
    const [call] = await stage(SEARCH, [functionTool('search_tools', { parameters })]).turn('Hi');
    expect(call).toMatchObject({ name: 'search_tools', arguments: '{"limit":1,"queries":["parcel"]}' });
  });

  test('is skipped where nothing can search', async () => {
    const output = await stage(SEARCH, [functionTool('track')]).turn('Hi');
    expect(output).toMatchObject([{ type: 'function_call', name: 'track' }]);
    expect(output[0].namespace).toBeUndefined();
  });

  test('is made up for a gated tool that stays deferred after its load', async () => {
    const { turn, input, report } = stage(GATED, [CLIENT_SEARCH, functionTool('load_capability'), deferred('refund')]);
    await turn('Hi');
    const [{ type, call_id }] = await turn();
    expect(type).toBe('tool_search_call');
    input.push({ type: 'tool_search_output', execution: 'client', call_id, tools: [deferred('refund')] });
    expect(await turn()).toMatchObject([{ name: 'refund' }]);
    await turn();
    expect(faultsIn(await report())).toEqual(['gated-tool-named/deferred-entry#1', 'gated-tool-missing#2']);
  });
});

test('a capability that a search reveals passes where the search follows its load', async () => {
  const scenario = { ...GATED, capabilities: [{ ...GATED.capabilities[0], reveal: 'search' as const }] };
  const { turn, input, report } = stage(scenario, [CLIENT_SEARCH, functionTool('load_capability')]);
  await turn('Hi');
  const [{ call_id }] = await turn();
  input.push({ type: 'tool_search_output', execution: 'client', call_id, tools: [deferred('refund')] });
  expect(await turn()).toMatchObject([{ name: 'refund' }]);
  await turn();
  expect(faultsIn(await report())).toEqual([]);
});

describe('requests outside the script', () => {
  test('a title, a sub-agent and a token count use up no step, and the first does not name the target', async () => {
    const { post, turn, request, report } = stage(LOOKUP);
    expect(textIn((await post({ model: 'gpt-5-mini', input: 'Give a title for: Hi' })).output)).toBe('OK.');
    await turn('Hi');
    expect(textIn((await post(request({ input: 'Check the stock.', instructions: 'Count shelves.' }))).output)).toBe(
      'OK.',
    );
    expect((await post(request(), 'https://api.openai.com/v1/responses/input_tokens')).input_tokens).toBeGreaterThan(
      20,
    );
    expect(textIn(await turn())).toBe('Found.');
    const checked = await report();
    expect(stepsIn(checked)).toEqual([null, 1, null, 2]);
    expect(checked).toMatchObject({ ok: true, runs: [{ target: 'openai:gpt-5.6', skipped: 1 }] });
  });

  test('one that demands a schema or a tool gets a fitting answer', async () => {
    const { post } = stage(LOOKUP);
    const schema = {
      ...schemaWith({ safe: { type: 'boolean' }, level: { $ref: '#/$defs/level' } }),
      $defs: { level: { enum: ['low'] } },
    };
    const guard = { model: 'gpt-5', input: 'Is this safe?' };
    expect(textIn((await post({ ...guard, text: { format: { schema } } })).output)).toBe(
      '{"safe":false,"level":"low"}',
    );
    const forced = {
      tools: [functionTool('grade', { parameters: schema })],
      tool_choice: { type: 'function', name: 'grade' },
    };
    expect((await post({ ...guard, ...forced })).output).toMatchObject([
      { name: 'grade', arguments: '{"safe":false,"level":"low"}' },
    ]);
  });

  test('a list in the answer is as long as its schema demands', async () => {
    const schema = schemaWith({ ideas: { type: 'array', minItems: 3, items: { type: 'boolean' } } });
    const { output } = await stage(LOOKUP).post({ model: 'gpt-5', input: 'x', text: { format: { schema } } });
    expect(textIn(output)).toBe('{"ideas":[false,false,false]}');
  });

  test('a schema that refers to itself still gets an answer', async () => {
    const schema = schemaWith({ left: { $ref: '#' }, right: { $ref: '#' } });
    const { output } = await stage(LOOKUP).post({ model: 'gpt-5', input: 'x', text: { format: { schema } } });
    expect(JSON.parse(textIn(output))).toHaveProperty('left.left');
  });

  test('a retry keeps its step and gets the same answer', async () => {
    const { post, request, input, turn, report } = stage(LOOKUP);
    input.push({ role: 'user', content: 'Hi' });
    const { output } = await post(request());
    expect(await turn()).toEqual(output);
    await turn();
    expect(stepsIn(await report())).toEqual([1, 1, 2]);
  });

  test('a new user turn with other tools, system text and words is still the script, and a break', async () => {
    const { turn, report } = stage({ steps: [...LOOKUP.steps, { user: 'More' }, { say: 'No.' }] });
    await turn('Hi');
    await turn();
    await turn('Else?', { instructions: 'Be brief.', tools: [functionTool('get_order'), functionTool('bill')] });
    expect(faultsIn(await report())).toEqual(['prefix-break/tool-added#3']);
  });

  test('a hand-off to another agent stays in the script', async () => {
    const { turn } = stage(LOOKUP);
    await turn('Hi');
    expect(textIn(await turn(undefined, { instructions: 'Do billing.', tools: [functionTool('bill')] }))).toBe(
      'Found.',
    );
  });
});

describe('steps that the agent plays itself', () => {
  test('a summariser gets the summary, and the restart is allowed', async () => {
    const steps = [...LOOKUP.steps, { compact: 'They asked about an order.' }, { user: 'And now?' }, { say: 'Sent.' }];
    const { turn, post, request, input, report } = stage({ steps });
    await turn('Hi');
    await turn();
    const summary = textIn((await post(request({ input: [...input, { role: 'user', content: 'Sum up.' }] }))).output);
    expect(summary).toBe('They asked about an order.');
    input.splice(0, input.length, { role: 'user', content: summary });
    expect(textIn(await turn('And now?'))).toBe('Sent.');
    const checked = await report();
    expect(stepsIn(checked)).toEqual([1, 2, null, 5]);
    expect(faultsIn(checked)).toEqual([]);
  });

  test('a summariser that asks again gets the summary again', async () => {
    const { turn, post, request, input } = stage({
      steps: [...LOOKUP.steps, { compact: 'So far.' }, { say: 'Sent.' }],
    });
    await turn('Hi');
    await turn();
    const ask = async (content: string) =>
      textIn((await post(request({ input: [...input, { role: 'user', content }] }))).output);
    expect([await ask('Sum up.'), await ask('Sum up, in tags.')]).toEqual(['So far.', 'So far.']);
  });

  test.each([
    [[{ switch: 'openai:gpt-5' }], []],
    [[], ['prefix-break/model-changed#3']],
  ])('a change of model after %j gives %j', async (between, faults) => {
    const { turn, report } = stage({ steps: [...LOOKUP.steps, ...between, { user: 'More' }, { say: 'No.' }] });
    await turn('Hi');
    await turn();
    await turn('More', { model: 'gpt-5' });
    expect(faultsIn(await report())).toEqual(faults);
  });
});

describe('script-mismatch', () => {
  test('a tool that is not offered is reported, with the nearest name', async () => {
    const { turn, report } = stage(LOOKUP, [functionTool('get_orders')]);
    await turn('Hi');
    await turn();
    const checked = await report();
    expect(faultsIn(checked)).toEqual(['script-mismatch/not-offered#1']);
    expect(checked.runs[0].findings.find(({ cause }) => cause === 'not-offered').fix).toContain(
      'Did you mean "get_orders"?',
    );
  });

  test('an error result in an Anthropic thread is reported, with its text outside the message', async () => {
    const { post, report } = stage(LOOKUP);
    const base = { model: 'claude-opus-5-5', max_tokens: 100, cache_control: { type: 'ephemeral' } };
    const tools = [{ name: 'get_order', input_schema: { type: 'object' } }];
    const first = await post(
      { ...base, tools, thread: { type: 'create' }, messages: [{ role: 'user', content: 'Hi' }] },
      MESSAGES,
    );
    const content = [{ type: 'tool_result', tool_use_id: first.content[0].id, is_error: true, content: 'No such row' }];
    const thread = { type: 'continue', previous_message_id: first.id };
    expect((await post({ ...base, thread, messages: [{ role: 'user', content }] }, MESSAGES)).content[0].text).toBe(
      'Found.',
    );
    const checked = await report();
    expect(faultsIn(checked)).toEqual(['script-mismatch/tool-error#2']);
    const finding = checked.runs[0].findings.find(({ cause }) => cause === 'tool-error');
    expect(finding).toMatchObject({ pointer: '/messages/0/content/0', after: 'No such row' });
    expect(finding.message).not.toContain('No such row');
  });

  test('steps that are left over are reported', async () => {
    const { turn, report } = stage({ steps: [...LOOKUP.steps, { user: 'More' }, { say: 'No.' }] });
    await turn('Hi');
    await turn();
    expect(faultsIn(await report())).toEqual(['script-mismatch/steps-left']);
  });

  test('a request after the last step gets a 400', async () => {
    const { turn, post, request, input, report } = stage(LOOKUP);
    await turn('Hi');
    await turn();
    input.push({ role: 'user', content: 'More' });
    expect(await post(request())).toMatchObject({
      status: 400,
      error: { message: expect.stringContaining('no step left') },
    });
    expect(faultsIn(await report())).toEqual(['script-mismatch/extra-request#3']);
  });

  test('a script that ends on a call takes one more request', async () => {
    const { turn, report } = stage({ steps: LOOKUP.steps.slice(0, 2) });
    await turn('Hi');
    expect(textIn(await turn())).toBe('OK.');
    expect(faultsIn(await report())).toEqual([]);
  });
});

test.each([
  ['ai/6.0.347 ai-sdk/provider-utils/4.0.66', /In the AI SDK, do not use activeTools/],
  ['Agents/JavaScript 0.14.3', /In the Agents SDK, isEnabled/],
  ['langchainjs-openai/1.0.0', /In LangChain, have wrapModelCall/],
  ['curl/8.0', /with the definition\.$/],
])('the fix for a tool added by %s fits that library', async (userAgent, fix) => {
  const tools = [functionTool('load_capability')];
  const { turn, headers, report } = stage(GATED, tools);
  headers['user-agent'] = userAgent;
  await turn('Hi');
  tools.push(functionTool('refund'));
  await turn();
  expect((await report()).runs[0].findings.find(({ cause }) => cause === 'tool-added').fix).toMatch(fix);
});
