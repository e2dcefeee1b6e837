// What the Responses API refuses in tools. Sources: openai 7.83.0, OpenAI's guide to tool search, and pydantic-ai.

import { asString, type JsonObject } from '../../json/value';
import type { ToolDefinition } from '../../wire/block';
import type { Section } from '../../wire/section';
import { type Check, never } from '../shared/checks';
import { duplicateTool, hitsIn, invalidName, toolName } from '../shared/common-checks';
import { gptDefinitionChecks, onGpt } from '../shared/openai-checks';

const NAME_CHARACTERS = /^[\w-]+$/;

export const definitionChecks: Check<ToolDefinition>[] = [
  ...gptDefinitionChecks,
  {
    cause: 'tool-name',
    fix: 'Rename the tool: 1 to 64 letters, digits, _ or -.',
    find: ({ kind, name, entry, schemaPath }) =>
      kind === 'function' &&
      !NAME_CHARACTERS.test(asString(entry.name) ?? '') && {
        pointer: schemaPath.replace(/\/parameters$/, ''),
        message: entry.name == null ? 'A function tool has no name beside its type.' : invalidName(name),
      },
  },
];

export const toolChecks: Check<JsonObject>[] = [
  // A deployment on Azure may be named after an older model than the one that it serves.
  {
    cause: 'unsupported-on-model',
    fix: 'Use GPT-5.4 or later, or send a search function of your own.',
    applies: (prompt) => onGpt(prompt) && !prompt.facts.toolSearch,
    certain: never,
    find: ({ type }) => type === 'tool_search' && { pointer: '', message: 'This model has no tool search.' },
  },
  {
    cause: 'search-description-missing',
    fix: 'Give the tool_search entry a description.',
    find: ({ type, execution, description }) =>
      type === 'tool_search' &&
      execution === 'client' &&
      !description && { pointer: '', message: 'A client-run tool_search has no description.' },
  },
];

export const toolListChecks: Check<Section>[] = [
  // The length limit and unique names are stated for Chat Completions only.
  { ...toolName(/^.{0,64}$/s, '64 characters at most'), certain: never },
  { ...duplicateTool, certain: never },
  {
    cause: 'deferred-without-search',
    fix: 'Add {"type": "tool_search"} to tools, or drop defer_loading.',
    find: (tools) =>
      !tools.blocks.some(({ search }) => search) &&
      hitsIn(tools, ({ deferred, name }) => deferred && `${name} is deferred, but there is no tool_search tool.`)[0],
  },
  {
    cause: 'search-without-deferred',
    fix: 'Send tool_search only beside at least one deferred tool.',
    find: (tools) =>
      !tools.blocks.some(({ deferred }) => deferred) &&
      hitsIn(tools, ({ search }) => search === 'server' && 'A server-run tool_search has no deferred tool to search.'),
  },
];
