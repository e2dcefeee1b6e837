// What the Responses API refuses in one item of `input`. Sources: openai 7.83.0, and the refusals quoted in public issues.

import {
  asArray,
  asObject,
  asString,
  isObject,
  type JsonObject,
  type MaybeJson,
  stringify,
  textOf,
  valueAt,
} from '../../json/value';
import { atVendor, type Check, eachElement, never } from '../shared/checks';
import { tidy } from '../shared/tidy';

export const itemChecks: Check<JsonObject>[] = [
  {
    cause: 'message-shape',
    fix: 'Use output_text in an assistant message, and input_text in the others.',
    applies: atVendor,
    find: eachElement(
      'content',
      ({ type }, { role }) =>
        role != null &&
        (type === 'text' || type === (role === 'assistant' ? 'input_text' : 'output_text')) &&
        `A message from the ${textOf(role)} has a part of type ${type}.`,
    ),
  },
  {
    cause: 'message-shape',
    fix: 'Send it as a string of JSON.',
    applies: atVendor,
    find({ type, name, arguments: sent, output }) {
      if (type === 'function_call' && typeof sent !== 'string')
        return {
          pointer: '/arguments',
          subject: asString(name),
          message: `The arguments of a call to ${textOf(name)} are not a string.`,
        };
      return (
        type === 'function_call_output' &&
        isObject(output) && { pointer: '/output', message: 'The output of a call is an object.' }
      );
    },
  },
  {
    cause: 'call-id',
    fix: 'Leave id out: call_id alone ties a call to its output.',
    applies: atVendor,
    find: ({ type, id, name }) =>
      type === 'function_call' &&
      asString(id)?.startsWith('call_') && {
        pointer: '/id',
        subject: asString(name),
        message: `A call to ${textOf(name)} has a call id as its item id, which must begin with fc.`,
      },
  },
  {
    cause: 'message-shape',
    fix: "Leave out the ids of another provider's items.",
    applies: atVendor,
    find: ({ id }) =>
      (asString(id)?.length ?? 0) > 64 && { pointer: '/id', message: "An item's id has more than 64 characters." },
  },
  {
    cause: 'message-shape',
    fix: 'Send calls and results as function_call and function_call_output items.',
    applies: atVendor,
    find: ({ role, tool_calls }) =>
      (role === 'tool' || tool_calls != null) && {
        pointer: '',
        subject: 'role',
        message: 'A call or a result is written as in Chat Completions.',
      },
  },
  {
    cause: 'message-shape',
    fix: 'Replay the item whole, with "summary": [] if it has none.',
    applies: atVendor,
    find: ({ type, summary }) =>
      type === 'reasoning' &&
      summary == null && { pointer: '', subject: 'reasoning', message: 'A reasoning item has no summary.' },
  },
  // github.com/BerriAI/litellm/issues/13420 and 1jehuang/jcode/issues/1028. The SDK's types allow one that is not null.
  {
    cause: 'unknown-field',
    fix: 'Leave it out, as model_dump(exclude_unset=True) does.',
    applies: atVendor,
    find: ({ type, status }) =>
      type === 'reasoning' &&
      status !== undefined && {
        pointer: '/status',
        message: 'A reasoning item has a status.',
        uncertain: status !== null,
      },
  },
  // An item that an earlier request did store is still found, so this only warns.
  {
    cause: 'orphan-reasoning',
    fix: 'Add "reasoning.encrypted_content" to include, and replay it with the item.',
    applies: ({ firstParty, body, held }) => firstParty && body.fields.store === false && !held,
    certain: never,
    find: ({ type, id, encrypted_content }) =>
      type === 'reasoning' &&
      id != null &&
      !encrypted_content && {
        pointer: '',
        subject: 'reasoning',
        message: 'With store off, a reasoning item has an id but no encrypted_content.',
      },
  },
  {
    cause: 'additional-tools-role',
    fix: 'Set its role to "developer".',
    find: ({ type, role }) =>
      type === 'additional_tools' &&
      role !== 'developer' && { pointer: '/role', message: 'An additional_tools item must have the developer role.' },
  },
  {
    cause: 'configuration-update',
    fix: 'Use replace alone, and name each tool in add or in remove, not both.',
    find({ type, tools }) {
      if (type !== 'configuration_update') return undefined;
      const { add, remove, replace } = asObject(tools);
      if (replace && asArray(add).length + asArray(remove).length)
        return { pointer: '/tools', message: 'replace cannot go with add or remove.' };
      const nameIn = (entry: MaybeJson): string => {
        const { type: kind, name, namespace, server_label } = asObject(entry);
        return stringify(tidy({ kind, name, namespace, server_label }));
      };
      const added = new Set(
        asArray(add).map((entry) => nameIn(valueAt(entry, 'definition') ?? valueAt(entry, 'reference'))),
      );
      return (
        asArray(remove).some((entry) => added.has(nameIn(entry))) && {
          pointer: '/tools',
          message: 'One tool is both added and removed.',
        }
      );
    },
  },
];
