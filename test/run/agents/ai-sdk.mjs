import { anthropic } from '@ai-sdk/anthropic';
import { openai } from '@ai-sdk/openai';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { converse, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const model = process.argv[2] === 'anthropic' ? anthropic('claude-opus-5-5') : openai('gpt-5.6');
const tools = Object.fromEntries(
  NAMES.map((name) => [name, { inputSchema: jsonSchema(SCHEMA), execute: (args) => runTool(name, args) }]),
);
const messages = [];

await converse(
  (content) => messages.push({ role: 'user', content }),
  async () => {
    const result = await (STREAM ? streamText : generateText)({ model, tools, messages, stopWhen: stepCountIs(9) });
    messages.push(...(await result.response).messages);
    return result.text;
  },
);
