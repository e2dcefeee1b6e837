// Seeded scenarios, logs of long conversations, and cassettes.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { times, toolSchema } from './random.mjs';

export function scenario(random, { tools, turns, targets }) {
  const define = (name, extra) => ({ name, description: random.text(400), parameters: toolSchema(random), ...extra });
  const areas = Math.ceil(turns / 10);
  return {
    targets,
    instructions: random.text(2000),
    tools: [
      ...times(tools / 10, (i) => define(`fixed_${i}`)),
      ...times(tools / 2, (i) => define(`found_${i}`, { defer_loading: true })),
    ],
    capabilities: times(areas, (area) => ({
      id: `area${area}`,
      tools: times(Math.ceil((0.4 * tools) / areas), (i) => define(`area${area}_${i}`)),
    })),
    steps: [
      { user: 'Start.' },
      ...times(turns, (turn) =>
        turn % 10
          ? { call: 'fixed_0', args: { id: `${turn}` }, result: random.text(1000) }
          : { load: `area${turn / 10}` },
      ),
      { say: 'Finished.' },
    ],
  };
}

/** What agent.mjs plays. */
export function script(turns) {
  return { steps: [{ user: 'Start.' }, ...times(turns, () => ({ call: 'look_up' })), { say: 'Finished.' }] };
}

/** The requests of one conversation with Claude, whose cache marker moves on every turn. */
function* conversation(random, name, { tools, system, result }) {
  const messages = [{ role: 'user', content: [{ type: 'text', text: `${name}: ${random.text(150)}` }] }];
  for (let turn = 0; ; turn++) {
    const newest = messages.at(-1);
    const marked = { ...newest, content: [{ ...newest.content[0], cache_control: { type: 'ephemeral' } }] };
    yield { model: 'claude-sonnet-4-6', max_tokens: 2048, tools, system, messages: messages.with(-1, marked) };
    const id = `toolu_${name}_${turn}`;
    messages.push(
      {
        role: 'assistant',
        content: [
          { type: 'text', text: random.text(200) },
          { type: 'tool_use', id, name: 'tool_0', input: { id } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: random.text(result) }] },
    );
  }
}

const URL = 'https://api.anthropic.com/v1/messages';

function agent(random, tools, result = 1500) {
  const definitions = times(tools, (i) => ({
    name: `tool_${i}`,
    description: random.text(800),
    input_schema: toolSchema(random),
  }));
  return { tools: definitions, system: random.text(250 * tools), result };
}

/** How a log holds each request. */
const WRAPPERS = {
  own: (body, time) => ({ time, url: URL, body }),
  application: (body, time) => ({ level: 30, time, pid: 1, llm: { params: body }, msg: 'llm call' }),
  string: (body, time) => ({ timestamp: time, message: JSON.stringify({ level: 'info', request: body }) }),
  parts: ({ model, messages, ...settings }, time) => ({ startTime: time, model, messages, model_parameters: settings }),
};

/** `batches` of `lanes` interleaved conversations. `clock` puts a timestamp in the system text, which breaks every pair. */
export function writeLog(path, random, shape) {
  const { batches, lanes, turns, tools = 40, result, clock = false, har = false, wrapper } = shape;
  const file = openSync(path, 'w');
  const head = agent(random, tools, result);
  let count = 0;
  if (har) writeSync(file, '{"log":{"version":"1.2","entries":[\n');
  for (let batch = 0; batch < batches; batch++) {
    const open = times(lanes, (lane) => conversation(random, `b${batch}c${lane}`, head));
    for (let turn = 0; turn < turns; turn++) {
      for (const requests of open) {
        const body = requests.next().value;
        if (clock) body.system = `It is ${new Date(1.8e12 + count * 1000).toISOString()}. ${body.system}`;
        const entry = har
          ? { request: { method: 'POST', url: URL, postData: { text: JSON.stringify(body) } } }
          : (WRAPPERS[wrapper]?.(body, 1.8e12 + count * 1000) ?? { url: URL, body });
        writeSync(file, `${har && count ? ',' : ''}${JSON.stringify(entry)}\n`);
        count++;
      }
    }
  }
  if (har) writeSync(file, ']}}');
  closeSync(file);
}

/** Single questions, each under a system text that is nearly all retrieved: every byte is new, and every prompt an agent. */
export function writeRetrievalLog(path, random, requests) {
  const file = openSync(path, 'w');
  for (let index = 0; index < requests; index++) {
    const passages = times(8, () => random.text(1000));
    const messages = [
      { role: 'system', content: `Answer from these passages:\n${passages.join('\n')}` },
      { role: 'user', content: random.text(150) },
    ];
    const url = 'https://api.openai.com/v1/chat/completions';
    writeSync(file, `${JSON.stringify({ time: 1.8e12 + index * 1000, url, body: { model: 'gpt-5', messages } })}\n`);
  }
  closeSync(file);
}

/** As in public test suites: most cassettes are small, and most of the bytes are media in the others. */
export function writeCassettes(folder, random, count) {
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < count; index++) {
    const requests = conversation(random, `k${index}`, agent(random, 2, 300));
    const interactions = times(3, () => ({
      request: {
        method: 'POST',
        uri: URL,
        headers: { 'content-type': ['application/json'] },
        parsed_body: structuredClone(requests.next().value),
      },
      response: {
        status: { code: 200, message: 'OK' },
        headers: Object.fromEntries(times(10, (i) => [`x-limit-${i}`, [`${1000 * i}`]])),
        parsed_body: {
          content: [{ type: 'text', text: random.text(400) }],
          usage: { input_tokens: 900, cache_read_input_tokens: 0 },
        },
      },
    }));
    const media = index % 5 ? '' : random.base64(350_000);
    if (index % 10 === 5)
      interactions[0].request.parsed_body.messages[0].content.push({
        type: 'image',
        source: { type: 'base64', data: media },
      });
    const download = `- request:\n    method: GET\n    uri: https://files.example/a.png\n  response:\n    body:\n      string: !!binary |\n${media.replace(/.{1,76}/g, '        $&\n')}`;
    writeFileSync(
      join(folder, `${index}.yaml`),
      dump({ interactions }, { seqNoIndent: true }) + (index % 10 ? '' : download),
    );
  }
}
