import { GoogleGenAI } from '@google/genai';
import { converse, isDeferred, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

/** With this argument the agent sends the whole history, and otherwise leaves it to the server. */
const STATELESS = process.argv[2] === 'stateless';
const { interactions } = new GoogleGenAI({});
const functions = NAMES.map((name) => ({
  type: 'function',
  name,
  parameters: SCHEMA,
  defer_loading: isDeferred(name),
}));
const fields = {
  model: 'gemini-3-flash-preview',
  tools: [{ type: 'tool_search' }, ...functions],
  generation_config: { thinking_summaries: 'auto' },
  store: !STATELESS,
};
let previous_interaction_id;
let input = [];

async function streamed(request) {
  const steps = [];
  let interaction;
  for await (const event of await interactions.create({ ...request, stream: true })) {
    const { step, delta, index } = event;
    interaction = event.interaction ?? interaction;
    if (step) steps[index] = step;
    if (delta?.type === 'text') steps[index].content = [delta];
    if (delta?.type === 'thought_summary') steps[index].summary = [delta.content];
    if (delta?.type === 'thought_signature') steps[index].signature = delta.signature;
    if (delta?.type === 'arguments_delta') steps[index].arguments = JSON.parse(delta.arguments);
  }
  return { ...interaction, steps };
}

await converse(
  (text) => input.push({ type: 'user_input', content: [{ type: 'text', text }] }),
  async () => {
    const request = { ...fields, input, previous_interaction_id };
    const { id, status, steps } = await (STREAM ? streamed(request) : interactions.create(request));
    const results = steps
      .filter(({ type }) => type === 'function_call')
      .map(({ id, name, arguments: args }) => ({
        type: 'function_result',
        call_id: id,
        name,
        result: runTool(name, args),
      }));
    input = STATELESS ? [...input, ...steps, ...results] : results;
    if (!STATELESS) previous_interaction_id = id;
    return status === 'requires_action' ? undefined : steps.at(-1).content[0].text;
  },
);
