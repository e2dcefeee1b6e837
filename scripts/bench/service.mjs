// A service's log: a few agents in three formats, and many short conversations that overlap. Each entry has its time
// and usage. A request is about 8 KB, and one conversation in twenty has a fault.
import { closeSync, openSync, writeSync } from 'node:fs';
import { times, toolSchema } from './random.mjs';

const OPEN_CONVERSATIONS = 40;
const MOST_TURNS = 14;
const FAULTY_ONE_IN = 20;

const FORMATS = [
  {
    url: 'https://api.anthropic.com/v1/messages',
    tool: ({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }),
    body: (tools, system, messages) => ({
      model: 'claude-sonnet-4-6',
      max_tokens: 1024,
      cache_control: { type: 'ephemeral' },
      tools,
      system,
      messages,
    }),
    call: (id, name, result) => [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input: { id } }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
    ],
    usage: (input, read) => ({
      input_tokens: 3,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: input - read,
    }),
  },
  {
    url: 'https://api.openai.com/v1/chat/completions',
    tool: (tool) => ({ type: 'function', function: tool }),
    body: (tools, content, messages) => ({
      model: 'gpt-5',
      messages: [{ role: 'system', content }, ...messages],
      tools,
    }),
    call: (id, name, result) => [
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: `{"id":"${id}"}` } }] },
      { role: 'tool', tool_call_id: id, content: result },
    ],
    usage: (input, read) => ({ prompt_tokens: input, prompt_tokens_details: { cached_tokens: read } }),
  },
  {
    url: 'https://api.openai.com/v1/responses',
    tool: (tool) => ({ type: 'function', ...tool }),
    body: (tools, instructions, input) => ({ model: 'gpt-5.6', store: false, instructions, tools, input }),
    call: (id, name, result) => [
      { type: 'function_call', call_id: id, name, arguments: `{"id":"${id}"}` },
      { type: 'function_call_output', call_id: id, output: result },
    ],
    usage: (input, read) => ({ input_tokens: input, input_tokens_details: { cached_tokens: read } }),
  },
];

function agent(random, index) {
  const format = FORMATS[index % FORMATS.length];
  const define = (i) => ({ name: `agent${index}_${i}`, description: random.text(250), parameters: toolSchema(random) });
  return {
    format,
    tools: times(3 + index, define).map(format.tool),
    system: random.text(3000),
    callee: `agent${index}_0`,
  };
}

/** Yields each entry as JSON, without its time. The fault is a line in the system text that changes on every turn. */
function* conversation(random, number, { format, tools, system, callee }) {
  const messages = [{ role: 'user', content: `Order ${number}: ${random.text(120)}` }];
  const isFaulty = random.below(FAULTY_ONE_IN) === 0;
  let read = 0;
  for (let left = 1 + random.below(MOST_TURNS); left; left--) {
    const body = JSON.stringify(format.body(tools, isFaulty ? `${system}\nTurns left: ${left}` : system, messages));
    const tokens = Math.round(body.length / 4);
    const response = JSON.stringify({ usage: format.usage(tokens, isFaulty ? 0 : read) });
    yield `"url":"${format.url}","body":${body},"response":${response}`;
    read = tokens;
    if (random.below(2)) messages.push(...format.call(`call_${number}_${left}`, callee, random.text(400)));
    else
      messages.push(
        { role: 'assistant', content: `${random.text(250)}.` },
        { role: 'user', content: random.text(100) },
      );
  }
}

export function writeServiceLog(path, random, requests) {
  const file = openSync(path, 'w');
  const agents = times(6, (index) => agent(random, index));
  let started = 0;
  const start = () => conversation(random, started++, agents[random.below(agents.length)]);
  const open = times(OPEN_CONVERSATIONS, start);
  for (let written = 0; written < requests; ) {
    const lane = random.below(open.length);
    const { done, value } = open[lane].next();
    if (done) open[lane] = start();
    else writeSync(file, `{"time":"${new Date(1.8e12 + 500 * written++).toISOString()}",${value}}\n`);
  }
  closeSync(file);
}
