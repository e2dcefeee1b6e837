import Anthropic from '@anthropic-ai/sdk';
import { converse, isDeferred, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const api = new Anthropic().messages;
const messages = [];
const tools = [
  { type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' },
  ...NAMES.map((name) => ({ name, input_schema: SCHEMA, defer_loading: isDeferred(name) })),
];
const request = { model: 'claude-opus-5-5', max_tokens: 1000, cache_control: { type: 'ephemeral' }, tools, messages };

await converse(
  (content) => messages.push({ role: 'user', content }),
  async () => {
    const { content } = await (STREAM ? api.stream(request).finalMessage() : api.create(request));
    messages.push({ role: 'assistant', content });
    const results = content
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input }) => ({ type: 'tool_result', tool_use_id: id, content: runTool(name, input) }));
    if (!results.length) return content.at(-1).text;
    messages.push({ role: 'user', content: results });
  },
);
