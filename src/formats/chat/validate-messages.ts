// What Chat Completions refuses in one message. Sources: openai 7.83.0, @ai-sdk/moonshotai 3.0.98, and the refusals
// quoted in public issues.

import { asArray, asObject, isObject, type JsonObject, textOf } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { always, atVendor, type Check, eachElement, never } from '../shared/checks';
import { invalidName } from '../shared/common-checks';
import { sentToVendor } from '../shared/field-checks';

export const takesMessageTools = ({ host }: Prompt): boolean => host.quirks.messageTools === true;

export const messageChecks: Check<JsonObject>[] = [
  {
    cause: 'empty-content',
    fix: 'Leave the message out.',
    applies: ({ host }) => host.quirks.refusesEmptyTurns === true,
    certain: always,
    find: ({ role, content, tool_calls, reasoning_content, prefix, partial }) =>
      role === 'assistant' &&
      !content &&
      !asArray(tool_calls).length &&
      !reasoning_content &&
      !prefix &&
      !partial && {
        pointer: '',
        subject: 'content',
        message: 'An assistant message has neither text nor calls.',
      },
  },
  {
    cause: 'message-shape',
    fix: 'Send the image in a user message after the results.',
    applies: sentToVendor,
    find: eachElement(
      'content',
      ({ type }, { role }) => type === 'image_url' && role !== 'user' && 'Only a user message may hold an image.',
    ),
  },
  // github.com/microsoft/promptflow/issues/3946
  {
    cause: 'message-shape',
    fix: 'Send {"url": …} as the image_url.',
    applies: sentToVendor,
    find: eachElement(
      'content',
      ({ type, image_url }) => type === 'image_url' && typeof image_url === 'string' && 'An image_url is a string.',
    ),
  },
  // The SDK's types have no such parts, but no report of the refusal is known.
  {
    cause: 'message-shape',
    fix: 'Use the types text and image_url.',
    applies: sentToVendor,
    certain: never,
    find: eachElement(
      'content',
      ({ type }) =>
        (type === 'input_text' || type === 'output_text' || type === 'input_image') &&
        `A part has the type ${type}, which belongs to the Responses API.`,
    ),
  },
  {
    cause: 'message-shape',
    fix: 'Replace spaces and the characters < > | / \\ in it.',
    applies: sentToVendor,
    find: ({ name }) =>
      typeof name === 'string' &&
      !/^[^\s<>|/\\]+$/.test(name) && {
        pointer: '/name',
        message: "A message's name has characters that are refused.",
      },
  },
  {
    cause: 'tool-name',
    fix: 'Replay a call under the name of its tool: letters, digits, _ or -.',
    applies: sentToVendor,
    find: eachElement('tool_calls', (call) => {
      const { name } = asObject(call.function);
      return typeof name === 'string' && !/^[\w-]+$/.test(name) && invalidName(name);
    }),
  },
  {
    cause: 'empty-content',
    fix: 'Leave tool_calls out, and the message too if it has no content.',
    applies: atVendor,
    find: ({ tool_calls }) =>
      Array.isArray(tool_calls) &&
      !tool_calls.length && { pointer: '/tool_calls', message: 'tool_calls is an empty list.' },
  },
  {
    cause: 'empty-content',
    fix: 'Send a string as the content.',
    applies: atVendor,
    find: ({ role, content, tool_calls, function_call, refusal, audio, tools }) =>
      role !== 'function' &&
      (content ?? tool_calls ?? function_call ?? refusal ?? audio ?? tools) == null && {
        pointer: '',
        subject: 'content',
        message: 'A message has neither content nor calls.',
      },
  },
  {
    cause: 'message-shape',
    fix: 'Send it as a string of JSON.',
    applies: atVendor,
    find: ({ content }) =>
      isObject(content) && { pointer: '/content', message: 'The content of a message is an object.' },
  },
  {
    cause: 'message-shape',
    fix: 'Send the arguments as a string of JSON.',
    applies: atVendor,
    find: eachElement('tool_calls', (call) => {
      const { name, arguments: sent } = asObject(call.function);
      return name != null && typeof sent !== 'string' && `The arguments of a call to ${textOf(name)} are not a string.`;
    }),
  },
  {
    cause: 'tools-message-shape',
    fix: 'Send {"role": "system", "tools": [...]} with at least one tool and no content key.',
    certain: takesMessageTools,
    find(message) {
      if (message.tools == null) return undefined;
      const malformed = 'content' in message || message.role !== 'system' || !asArray(message.tools).length;
      return (
        malformed && {
          pointer: '',
          message: 'A message with tools must be a system message with nothing else in it.',
        }
      );
    },
  },
];
