import { GoogleGenAI } from '@google/genai';
import { converse, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const tools = [{ functionDeclarations: NAMES.map((name) => ({ name, parametersJsonSchema: SCHEMA })) }];
const config = { tools, thinkingConfig: { includeThoughts: true } };
const chat = new GoogleGenAI({}).chats.create({ model: 'gemini-3-flash-preview', config });
let message;

await converse(
  (question) => {
    message = question;
  },
  async () => {
    const parts = [];
    const chunks = STREAM ? await chat.sendMessageStream({ message }) : [await chat.sendMessage({ message })];
    for await (const { candidates } of chunks) parts.push(...candidates[0].content.parts);
    message = parts
      .flatMap(({ functionCall }) => functionCall ?? [])
      .map(({ id, name, args }) => ({ functionResponse: { id, name, response: { output: runTool(name, args) } } }));
    return message.length ? undefined : parts.at(-1).text;
  },
);
