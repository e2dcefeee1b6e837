import { type JsonObject, stringify, textOf } from '../../json/value';
import { openAiModel } from '../../providers/models/openai';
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
    const { provider, model } = request.resolution.target;
    const tools = nonEmpty(request.tools.map(({ tool }) => definition(tool, request)));
    const needsNoEffort = tools && openAiModel(model)?.chatTools === 'effort-none';
    return {
      url: `https://${provider === 'moonshot' ? 'api.moonshot.ai' : 'api.openai.com'}/v1/chat/completions`,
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
      // OpenAI returns no reasoning here; Kimi does, and wants it back.
      const reasoning_content = request.resolution.target.provider === 'moonshot' ? textOfKind('thinking') : undefined;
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
