import { type JsonObject, stringify, textOf } from '../../json/value';
import type { Definition, PlannedRequest } from '../../resolver/conversation';
import type { Renderer } from '../format';
import { nativeEntry, nonEmpty } from '../shared/rendering';

function definition(tool: Definition, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters, strict } = tool;
  return { type: 'function', function: { name, description, parameters, strict } };
}

export const render: Renderer = {
  historyKey: 'messages',

  envelope(request) {
    const { baseUrl, model, facts, firstParty } = request.resolution.target;
    const tools = nonEmpty(request.tools.map(({ tool }) => definition(tool, request)));
    const needsNoEffort = tools && firstParty && facts.chatTools === 'effort-none';
    return {
      url: `${baseUrl}/chat/completions`,
      headers: {},
      body: { model, reasoning_effort: needsNoEffort ? 'none' : undefined, tools },
      opening: request.system ? [{ role: 'system', content: request.system }] : [],
    };
  },

  turn(turn, request) {
    if (turn.kind === 'user') return turn.texts.map((content) => ({ role: 'user', content }));
    if (turn.kind === 'model') {
      const textOfKind = (kind: string): string | undefined =>
        turn.parts.flatMap((part) => (part.kind === kind && 'text' in part ? part.text : []))[0];
      const calls = turn.parts
        .filter((part) => part.kind === 'call')
        .map(({ id, name, args }) => ({
          id: `call_${id}`,
          type: 'function',
          function: { name, arguments: stringify(args) },
        }));
      const reasoning_content = request.resolution.target.host.quirks.reasoningContent
        ? textOfKind('thinking')
        : undefined;
      return [
        { role: 'assistant', reasoning_content, content: textOfKind('text') ?? null, tool_calls: nonEmpty(calls) },
      ];
    }
    const messages: JsonObject[] = turn.calls.map(({ id, result }) => ({
      role: 'tool',
      tool_call_id: `call_${id}`,
      content: textOf(result),
    }));
    if (turn.additions.length)
      messages.push({ role: 'system', tools: turn.additions.map(({ tool }) => definition(tool, request)) });
    if (turn.notice) messages.push({ role: 'system', content: turn.notice });
    return messages;
  },
};
