import { isObject, type JsonObject, textOf } from '../../json/value';
import type { Call, Definition, ModelPart, ModelTurn, PlannedRequest, ToolEntry } from '../../resolver/conversation';
import type { Attachment } from '../../scenario/scenario';
import type { Renderer } from '../format';
import { isImage, nativeEntry, nonEmpty, signatureFor, thoughtSignature } from '../shared/rendering';

function definition(tool: Definition, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters } = tool;
  return { type: 'function', name, description, parameters };
}

function toolEntry(entry: ToolEntry, request: PlannedRequest): JsonObject {
  const defined = definition(entry.tool, request);
  if (entry.kind === 'tool') return entry.deferred ? { ...defined, defer_loading: true } : defined;
  if (request.resolution.search === 'server') return { type: 'tool_search', execution: 'server' };
  return { ...defined, type: 'tool_search', execution: 'client' };
}

const textContent = (text: string): JsonObject => ({ type: 'text', text });

function attached(attachment: Attachment): JsonObject {
  return { type: isImage(attachment) ? 'image' : 'document', mime_type: attachment.mediaType, data: attachment.base64 };
}

function searchResult(id: string, finds: Definition[], request: PlannedRequest): JsonObject {
  return { type: 'tool_search_result', call_id: `call_${id}`, result: finds.map((tool) => definition(tool, request)) };
}

function partSteps(part: ModelPart, request: PlannedRequest): JsonObject[] {
  const id = `call_${part.id}`;
  switch (part.kind) {
    case 'thinking':
      return [{ type: 'thought', signature: signatureFor(part.id), summary: [textContent(part.text)] }];
    case 'text':
      return [{ type: 'model_output', content: [textContent(part.text)] }];
    case 'server-search':
      return [
        { type: 'tool_search_call', id, arguments: { function_names: part.finds.map(({ name }) => name) } },
        searchResult(part.id, part.finds, request),
      ];
    case 'call':
      return [{ type: 'function_call', id, name: part.name, arguments: part.args }];
  }
}

/** A call has no signature of its own. A thought before it carries that, even where the model showed no thinking. */
function modelSteps({ parts, foreign }: ModelTurn, request: PlannedRequest): JsonObject[] {
  const steps = parts.flatMap((part) => partSteps(part, request));
  const call = parts.find(({ kind }) => kind === 'call');
  const signature = call && thoughtSignature(call.id, foreign, request);
  return signature && !parts.some(({ kind }) => kind === 'thinking')
    ? [{ type: 'thought', signature }, ...steps]
    : steps;
}

function resultStep({ id, name, result, finds }: Call, request: PlannedRequest): JsonObject {
  if (finds) return searchResult(id, finds, request);
  return { type: 'function_result', call_id: `call_${id}`, name, result: isObject(result) ? result : textOf(result) };
}

export const render: Renderer = {
  historyKey: 'input',

  envelope(request) {
    const { baseUrl, model } = request.resolution.target;
    const body = {
      model,
      store: false,
      system_instruction: request.system || undefined,
      tools: nonEmpty(request.tools.map((entry) => toolEntry(entry, request))),
    };
    return { url: `${baseUrl}/interactions`, headers: {}, body };
  },

  turn(turn, request) {
    if (turn.kind === 'user')
      return [{ type: 'user_input', content: [...turn.texts.map(textContent), ...turn.attachments.map(attached)] }];
    if (turn.kind === 'model') return modelSteps(turn, request);
    const steps = turn.calls.map((call) => resultStep(call, request));
    // A result can hold no document, so files follow the results.
    const files = turn.calls.flatMap(({ attachments = [] }) => attachments.map(attached));
    if (files.length) steps.push({ type: 'user_input', content: files });
    const added_tools = nonEmpty(turn.additions.map(({ tool }) => definition(tool, request)));
    const content = turn.notice ? [textContent(turn.notice)] : undefined;
    if (added_tools || content) steps.push({ type: 'system_input', content, added_tools });
    return steps;
  },
};
