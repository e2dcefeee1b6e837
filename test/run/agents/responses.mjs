import OpenAI from 'openai';
import { converse, isDeferred, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const { responses } = new OpenAI();
const functions = NAMES.map((name) => ({
  type: 'function',
  name,
  parameters: SCHEMA,
  defer_loading: isDeferred(name),
}));
const tools = [{ type: 'tool_search' }, ...functions];
let previous_response_id;
let input;

await converse(
  (question) => {
    input = question;
  },
  async () => {
    const request = { model: 'gpt-5.6', tools, input, previous_response_id };
    const response = await (STREAM ? responses.stream(request).finalResponse() : responses.create(request));
    previous_response_id = response.id;
    input = response.output
      .filter(({ type }) => type === 'function_call')
      .map(({ call_id, name, arguments: text }) => ({
        type: 'function_call_output',
        call_id,
        output: runTool(name, JSON.parse(text)),
      }));
    return input.length ? undefined : response.output.at(-1).content[0].text;
  },
);
