import OpenAI from 'openai';
import { converse, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const { completions } = new OpenAI().chat;
const messages = [];
const request = {
  model: 'gpt-5',
  tools: NAMES.map((name) => ({ type: 'function', function: { name, parameters: SCHEMA } })),
  messages,
};

await converse(
  (content) => messages.push({ role: 'user', content }),
  async () => {
    const completion = await (STREAM ? completions.stream(request).finalChatCompletion() : completions.create(request));
    const { message } = completion.choices[0];
    messages.push(message);
    for (const { id, function: called } of message.tool_calls ?? [])
      messages.push({ role: 'tool', tool_call_id: id, content: runTool(called.name, JSON.parse(called.arguments)) });
    return message.tool_calls ? undefined : message.content;
  },
);
