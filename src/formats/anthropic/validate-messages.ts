// Anthropic's 400 rules for one message. Sources: its pages on tool calls and prompt caching (2026-08-22) and on
// mid-conversation system messages (2026-11-01), and the refusals quoted in public issues.

import { asArray, asObject, asString, isObject, type JsonObject, type MaybeJson } from '../../json/value';
import { mediaTypeOfBase64 } from '../../wire/media-type';
import type { PromptFrame } from '../../wire/prompt';
import { always, type Check, eachElement, type Hit } from '../shared/checks';
import { onClaude } from '../shared/claude-checks';
import { isBlank } from '../shared/common-checks';
import { sentToVendor } from '../shared/field-checks';
import { typeOf } from '../shared/reading';
import { markedDeferredTool } from './validate-tools';

/** The API version that dropped sampling, documents from the assistant and citations from the user. */
export const onNewerVersion = ({ apiVersion = '' }: PromptFrame): boolean =>
  /^\d/.test(apiVersion) && apiVersion >= '2026-10-21';

function malformedResult({ type, content, tool_use_id, status, is_error }: JsonObject): string | false {
  if (type !== 'tool_result') return false;
  const types = asArray(content).map(typeOf);
  if (asString(tool_use_id)?.startsWith('srvtoolu_'))
    return 'A tool_result answers a call that the server runs itself.';
  if (types.includes('tool_reference') && types.some((it) => it !== 'tool_reference'))
    return 'A tool_result mixes tool_reference with other content.';
  if (isObject(content)) return 'The content of a tool_result is an object.';
  return status != null && is_error != null && 'A tool_result has both status and is_error.';
}

function misplacedMarker(block: JsonObject): string | false {
  const definition = asObject(asObject(block.tool).definition);
  if (markedDeferredTool.find(definition, 0)) return 'A deferred definition has cache_control.';
  if (block.cache_control == null) return false;
  if (definition.cache_control != null) return 'Both a tool_addition and its definition have cache_control.';
  return Boolean(typeOf(block)?.endsWith('thinking')) && 'A thinking block has cache_control.';
}

function clearedExtras({ clear_at, content, output_config }: JsonObject): Hit | false {
  if (clear_at !== 'next_user_message') return false;
  const index = asArray(content)
    .map(asObject)
    .findIndex(({ type, cache_control }) => type === 'tool_addition' || type === 'tool_removal' || cache_control);
  const pointer = index >= 0 ? `/content/${index}` : output_config != null && '/output_config';
  const message = 'A message with clear_at has a tool change, output_config or cache_control.';
  return pointer !== false && { pointer, message };
}

const isEmpty = (content: MaybeJson): boolean => !content || (Array.isArray(content) && !content.length);

/** Blank text between other blocks is accepted: Claude writes it itself, between citations. */
export function isBlankMessage(content: MaybeJson): boolean {
  return Array.isArray(content) ? content.every((block) => isBlank(asObject(block).text)) : isBlank(content ?? '');
}

const emptyTexts = eachElement('content', ({ text }) => text === '' && 'A text block is empty.');

/** Half of a surrogate pair, which is left when text is cut in the middle of an emoji. */
function hasHalfCharacter(content: MaybeJson): boolean {
  if (typeof content === 'string') return !content.isWellFormed();
  return asArray(content).some((block) => hasHalfCharacter(asObject(block).text ?? asObject(block).content));
}

const IMAGE_TYPES = new Set<MaybeJson>(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

/** Data that begins like no known format may be a recorder's placeholder, and is passed over. */
function faultyImage({ type, source, content }: JsonObject): string | false | undefined {
  if (type === 'tool_result') return asArray(content).map(asObject).map(faultyImage).find(Boolean);
  if (type !== 'image' || typeOf(source) !== 'base64') return false;
  const { media_type, data } = asObject(source);
  const encoded = asString(data) ?? '';
  if (!IMAGE_TYPES.has(media_type)) return 'An image is not labelled as PNG, JPEG, GIF or WebP.';
  if (encoded.startsWith('data:')) return "An image's data is a data URL.";
  const actual = mediaTypeOfBase64(encoded);
  return IMAGE_TYPES.has(actual) && actual !== media_type && `An image of type ${actual} is labelled as another.`;
}

/**
 * "Extra inputs are not permitted", even if they are null: github.com/anthropics/claude-code/issues/84114,
 * langchain-ai/langchain/issues/31208, microsoft/autogen/issues/3034 and RooCodeInc/Roo-Code/issues/11429.
 */
const extrasInBlocks = eachElement('content', ({ type, parsed_output, index }) => {
  if (parsed_output !== undefined) return 'A block has parsed_output, which only the SDK knows.';
  return type === 'tool_use' && index !== undefined && 'A tool_use block has the index that it had in a stream.';
});

function extraFields(message: JsonObject): Hit | Hit[] | undefined {
  const key = ['name', 'reasoning_details'].find((it) => message[it] !== undefined);
  return key
    ? { pointer: `/${key}`, message: `A message of this format has no field ${key}.` }
    : extrasInBlocks(message);
}

export const messageChecks: Check<JsonObject>[] = [
  { cause: 'unknown-field', fix: 'Leave the field out.', applies: sentToVendor, find: extraFields },
  {
    cause: 'tool-result-shape',
    fix: 'Answer only client calls, with text alone or references alone.',
    find: eachElement('content', malformedResult),
  },
  {
    cause: 'unsupported-on-model',
    fix: 'Turn tool search off for this host, and name the tools in plain text.',
    applies: ({ host }) => host.quirks.refusesToolReferences === true,
    certain: always,
    find: eachElement(
      'content',
      ({ content }) =>
        asArray(content).some((it) => typeOf(it) === 'tool_reference') && 'This host takes no tool_reference block.',
    ),
  },
  {
    cause: 'marker-position',
    fix: 'Move the marker to a text or a tool_result.',
    find: eachElement('content', misplacedMarker),
  },
  { cause: 'clear-at-content', fix: 'Put only plain text in a message with clear_at.', find: clearedExtras },
  {
    cause: 'empty-content',
    fix: 'Say what went wrong, in a few words.',
    applies: onClaude,
    find: eachElement(
      'content',
      ({ is_error, content }) => is_error === true && isEmpty(content) && 'An error tool_result has no content.',
    ),
  },
  // github.com/home-assistant/core/issues/175637
  {
    cause: 'empty-content',
    fix: 'Put words there, or leave the block out, and the message too if nothing else is in it. A space is refused as well.',
    applies: onClaude,
    find(message) {
      const { role, content } = message;
      if (role === 'user' && isBlankMessage(content))
        return { pointer: '/content', message: 'A user message is blank.' };
      return emptyTexts(message);
    },
  },
  {
    cause: 'message-shape',
    fix: 'Send a result as a tool_result block in a user message.',
    applies: onClaude,
    find: ({ role }) => role === 'tool' && { pointer: '/role', message: 'This format has no tool role.' },
  },
  {
    cause: 'message-shape',
    fix: 'Parse the arguments, and send {} for none.',
    applies: onClaude,
    find: eachElement(
      'content',
      ({ type, input, name }) =>
        type === 'tool_use' && !isObject(input) && `The input of a call to ${asString(name)} is not an object.`,
    ),
  },
  {
    cause: 'message-shape',
    fix: 'Send a block of type image, with a source.',
    applies: onClaude,
    find: eachElement('content', ({ type }) => type === 'image_url' && 'This format has no image_url block.'),
  },
  {
    cause: 'call-id',
    fix: "Leave out the calls that another provider's server ran, and their results.",
    applies: onClaude,
    find: eachElement(
      'content',
      ({ type, id, name }) =>
        type === 'server_tool_use' &&
        /^(call|toolu)_/.test(asString(id) ?? '') &&
        `The id of the server's call to ${asString(name)} must begin with srvtoolu_.`,
    ),
  },
  {
    cause: 'thinking-altered',
    fix: 'Replay a thinking block with its signature, and leave out one that another model wrote.',
    applies: onClaude,
    find: eachElement(
      'content',
      ({ type, signature }) => type === 'thinking' && !signature && 'A thinking block has no signature.',
    ),
  },
  {
    cause: 'message-shape',
    fix: 'Send bare base64 of a PNG, JPEG, GIF or WebP file, and take media_type from its bytes.',
    applies: onClaude,
    find: eachElement('content', faultyImage),
  },
  {
    cause: 'broken-text',
    fix: 'Cut text between whole characters, or pass it through toWellFormed().',
    applies: onClaude,
    find: ({ content }) =>
      hasHalfCharacter(content) && { pointer: '/content', message: 'A text holds half of a surrogate pair.' },
  },
  {
    cause: 'api-version',
    fix: 'Send documents in user turns, and citations only in assistant turns.',
    applies: onNewerVersion,
    find: eachElement('content', ({ type, citations }, { role }) =>
      role === 'assistant'
        ? type === 'document' && 'This API version takes no document in an assistant turn.'
        : role === 'user' &&
          type === 'text' &&
          asArray(citations).length > 0 &&
          'This API version takes no citations in user text.',
    ),
  },
];
