import { type Json, type JsonObject, stringify, textOf } from '../../json/value';
import type { Definition, ModelTurn, PlannedRequest, ResultsTurn } from '../../resolver/conversation';
import type { Attachment } from '../../scenario/scenario';
import type { Renderer } from '../format';
import { contentMarker, markLastPart } from '../shared/markers';
import { dataUrl, isImage, nativeEntry, nonEmpty, thoughtSignature } from '../shared/rendering';

function definition(tool: Definition, request: PlannedRequest): JsonObject {
  if (tool.native) return nativeEntry(tool, request);
  const { name, description, parameters, strict } = tool;
  return { type: 'function', function: { name, description, parameters, strict } };
}

function callId(id: string, { resolution }: PlannedRequest): string {
  const usual = `call_${id}`;
  const isRefused = resolution.target.route.callIds?.pattern.test(usual) === false;
  // The strictest known rule asks for exactly nine letters or digits.
  return isRefused ? id.replaceAll('_', 'x').padStart(9, '0') : usual;
}

function attached(file: Attachment, { resolution }: PlannedRequest): JsonObject {
  if (isImage(file)) return { type: 'image_url', image_url: { url: dataUrl(file) } };
  if (resolution.target.host.quirks.documentUrls) return { type: 'document_url', document_url: dataUrl(file) };
  return { type: 'file', file: { filename: file.name, file_data: dataUrl(file) } };
}

/** Only a part can carry a marker. Where markers are sent every text is one, so it keeps its shape as they move on. */
function contentOf(text: string, attachments: Attachment[], request: PlannedRequest): Json {
  if (!attachments.length && !(text && contentMarker(request))) return text;
  return [...(text ? [{ type: 'text', text }] : []), ...attachments.map((file) => attached(file, request))];
}

function modelMessage({ parts, foreign }: ModelTurn, request: PlannedRequest): JsonObject {
  const { host, facts } = request.resolution.target;
  const { reasoningContent, signsChatCalls } = host.quirks;
  const textOfKind = (kind: string): string | undefined =>
    parts.flatMap((part) => (part.kind === kind && 'text' in part ? part.text : []))[0];
  const calls = parts
    .filter((part) => part.kind === 'call')
    .map(({ id, name, args }, index) => {
      const thought_signature = signsChatCalls && index === 0 && thoughtSignature(id, foreign, request);
      return {
        id: callId(id, request),
        type: 'function',
        function: { name, arguments: stringify(args) },
        extra_content: thought_signature ? { google: { thought_signature } } : undefined,
      };
    });
  // Kimi takes an empty one for a missing one.
  const standIn = facts.demandsReasoning ? 'A tool is needed.' : reasoningContent === 'required' ? '' : undefined;
  const withoutThinking = calls.length ? standIn : undefined;
  return {
    role: 'assistant',
    reasoning_content: reasoningContent && (textOfKind('thinking') ?? withoutThinking),
    content: textOfKind('text') ?? null,
    tool_calls: nonEmpty(calls),
  };
}

function resultMessages({ calls, additions, notice }: ResultsTurn, request: PlannedRequest): JsonObject[] {
  const { laterSystemMessages, filesInResults } = request.resolution.target.host.quirks;
  const messages: JsonObject[] = calls.map(({ id, result, attachments = [] }, index) => {
    const holdsNotice = notice && !laterSystemMessages && index === calls.length - 1;
    const text = holdsNotice ? `${textOf(result)}\n\n${notice}` : textOf(result);
    const content = contentOf(text, filesInResults ? attachments : [], request);
    return { role: 'tool', tool_call_id: callId(id, request), content };
  });
  const files = filesInResults ? [] : calls.flatMap(({ attachments = [] }) => attachments);
  if (files.length) messages.push({ role: 'user', content: contentOf('', files, request) });
  if (additions.length)
    messages.push({ role: 'system', tools: additions.map(({ tool }) => definition(tool, request)) });
  if (notice && laterSystemMessages) messages.push({ role: 'system', content: notice });
  return messages;
}

export const render: Renderer = {
  historyKey: 'messages',

  envelope(request) {
    const { baseUrl, model, facts, firstParty } = request.resolution.target;
    const tools = nonEmpty(request.tools.map(({ tool }) => definition(tool, request)));
    const needsNoEffort = tools && firstParty && facts.chatTools === 'effort-none';
    const system = { role: 'system', content: contentOf(request.system, [], request) };
    return {
      url: `${baseUrl}/chat/completions`,
      headers: {},
      body: { model, reasoning_effort: needsNoEffort ? 'none' : undefined, tools },
      opening: request.system ? [markLastPart(system, request)] : [],
    };
  },

  turn(turn, request) {
    if (turn.kind === 'model') return [modelMessage(turn, request)];
    if (turn.kind === 'results') return resultMessages(turn, request);
    const last = turn.texts.length - 1;
    return turn.texts.map((text, i) => ({
      role: 'user',
      content: contentOf(text, i === last ? turn.attachments : [], request),
    }));
  },

  mark: markLastPart,
};
