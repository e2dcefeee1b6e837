import { type Json, type JsonObject, stringify, textOf } from '../../json/value';
import type { Call, Definition, ModelPart, PlannedRequest, ToolEntry } from '../../resolver/conversation';
import type { Attachment } from '../../scenario/scenario';
import type { Renderer } from '../format';
import { topLevelMarker } from '../shared/markers';
import { dataUrl, isImage, nativeEntry, nonEmpty, signatureFor } from '../shared/rendering';

const reasons = ({ resolution }: PlannedRequest): boolean => resolution.target.facts.reasons;

function definition(tool: Definition, deferred: boolean, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters, strict = false } = tool;
  return { type: 'function', name, description, parameters, strict, defer_loading: deferred || undefined };
}

function toolEntry(entry: ToolEntry, request: PlannedRequest): JsonObject {
  if (entry.kind === 'tool') return definition(entry.tool, entry.deferred, request);
  if (request.resolution.search === 'server') return { type: 'tool_search' };
  return {
    type: 'tool_search',
    execution: 'client',
    description: entry.tool.description,
    parameters: entry.tool.parameters,
  };
}

function searchCall(callId: string | null, args: JsonObject): JsonObject {
  return {
    type: 'tool_search_call',
    execution: callId ? 'client' : 'server',
    call_id: callId,
    status: 'completed',
    arguments: args,
  };
}

function searchOutput(callId: string | null, finds: Definition[], request: PlannedRequest): JsonObject {
  const tools = finds.map((tool) => definition(tool, true, request));
  return {
    type: 'tool_search_output',
    execution: callId ? 'client' : 'server',
    call_id: callId,
    status: 'completed',
    tools,
  };
}

function modelItems(part: ModelPart, request: PlannedRequest): JsonObject[] {
  switch (part.kind) {
    case 'thinking': {
      if (!reasons(request)) return [];
      const summary = [{ type: 'summary_text', text: part.text }];
      return [{ type: 'reasoning', id: `rs_${part.id}`, summary, encrypted_content: signatureFor(part.id) }];
    }
    case 'text': {
      const content = [{ type: 'output_text', text: part.text, annotations: [] }];
      return [{ type: 'message', id: `msg_${part.id}`, role: 'assistant', status: 'completed', content }];
    }
    case 'server-search':
      return [searchCall(null, part.args), searchOutput(null, part.finds, request)];
    case 'call': {
      const { id, name, args, finds, revealed } = part;
      if (finds) return [searchCall(`call_${id}`, args)];
      return [
        {
          type: 'function_call',
          call_id: `call_${id}`,
          name,
          namespace: revealed ? name : undefined,
          arguments: stringify(args),
        },
      ];
    }
  }
}

function attached(file: Attachment): JsonObject {
  return isImage(file)
    ? { type: 'input_image', image_url: dataUrl(file), detail: 'auto' }
    : { type: 'input_file', filename: file.name, file_data: dataUrl(file) };
}

function contentOf(text: string, attachments: Attachment[] = []): Json {
  return attachments.length ? [{ type: 'input_text', text }, ...attachments.map(attached)] : text;
}

function resultItem({ id, finds, result, attachments }: Call, request: PlannedRequest): JsonObject {
  if (finds) return searchOutput(`call_${id}`, finds, request);
  return { type: 'function_call_output', call_id: `call_${id}`, output: contentOf(textOf(result), attachments) };
}

export const render: Renderer = {
  historyKey: 'input',

  envelope(request) {
    const { baseUrl, model } = request.resolution.target;
    const body = {
      model,
      store: false,
      cache_control: topLevelMarker(request),
      include: request.needs.thinking && reasons(request) ? ['reasoning.encrypted_content'] : undefined,
      tools: nonEmpty(request.tools.map((entry) => toolEntry(entry, request))),
      instructions: request.system || undefined,
    };
    return { url: `${baseUrl}/responses`, headers: {}, body };
  },

  turn(turn, request) {
    if (turn.kind === 'user') {
      const last = turn.texts.length - 1;
      return turn.texts.map((text, i) => ({
        role: 'user',
        content: contentOf(text, i === last ? turn.attachments : []),
      }));
    }
    if (turn.kind === 'model') return turn.parts.flatMap((part) => modelItems(part, request));
    const items = turn.calls.map((call) => resultItem(call, request));
    const tools = turn.additions.map(({ tool }) => definition(tool, false, request));
    if (tools.length) items.push({ type: 'additional_tools', role: 'developer', tools });
    if (turn.notice) items.push({ role: 'system', content: turn.notice });
    return items;
  },
};
