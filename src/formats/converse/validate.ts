// What Bedrock Converse answers with 400. Sources: @aws-sdk/client-bedrock-runtime 3.1199.0, AWS's page on prompt
// caching, pydantic-ai's Bedrock model, and errors reported in public issues.

import { asArray, asObject, isObject, type JsonObject, textOf, valueAt } from '../../json/value';
import { adjacentPairing, callIdShape, repeatedCallId } from '../shared/call-checks';
import { always, type Check, type Checks, eachElement, type Hit, never } from '../shared/checks';
import { type ClaudeSettings, claudeSettingChecks, markerLifetimes, onClaude, prefill } from '../shared/claude-checks';
import {
  duplicateTool,
  emptySystemText,
  isBlank,
  toolName,
  tooManyMarkers,
  unknownToolReference,
} from '../shared/common-checks';
import { CLAUDE_SCHEMA, OBJECT_ROOT, schemaCheck } from '../shared/schema-checks';

const blocksIn = (message: JsonObject): JsonObject[] => asArray(message.content).map(asObject);
const pairing = adjacentPairing({ mergesModelTurns: true, resultsComeFirst: false });

const EXTRA = '/additionalModelRequestFields';
const CLAUDE_SETTINGS: ClaudeSettings = {
  pointers: {
    thinking: `${EXTRA}/thinking/type`,
    budget: `${EXTRA}/thinking/budget_tokens`,
    maxTokens: '/inferenceConfig/maxTokens',
    temperature: '/inferenceConfig/temperature',
    topP: '/inferenceConfig/topP',
    topK: `${EXTRA}/top_k`,
  },
  read({ inferenceConfig, additionalModelRequestFields, outputConfig }) {
    const { maxTokens, temperature, topP } = asObject(inferenceConfig);
    const { thinking, top_k, output_config } = asObject(additionalModelRequestFields);
    const { type, budget_tokens } = asObject(thinking);
    const { effort } = asObject(output_config ?? outputConfig);
    return { thinking: type, budget: budget_tokens, effort, maxTokens, temperature, topP, topK: top_k };
  },
};

function resultBeside(isUnwelcome: (block: JsonObject) => boolean): Check<JsonObject>['find'] {
  return (message) => {
    const blocks = blocksIn(message);
    const index = blocks.some(({ toolResult }) => toolResult) ? blocks.findIndex(isUnwelcome) : -1;
    return (
      index >= 0 && {
        pointer: `/content/${index}`,
        message: 'A toolResult shares its message with content that this model may refuse there.',
      }
    );
  };
}

export const checks: Checks = {
  tool: [],
  definition: [
    schemaCheck([OBJECT_ROOT], always),
    schemaCheck(CLAUDE_SCHEMA, onClaude),
    {
      cause: 'empty-content',
      fix: 'Describe the tool, or leave description out.',
      find: ({ name, description, schemaPath }) =>
        description === '' && {
          pointer: schemaPath.replace(/inputSchema\/json$/, 'description'),
          message: `The description of ${name} is empty.`,
        },
    },
  ],
  toolList: [
    { ...duplicateTool, certain: onClaude },
    { ...toolName(/^[\w-]{1,64}$/, '1 to 64 letters, digits, _ or -'), certain: never },
  ],
  message: [
    {
      cause: 'empty-content',
      fix: 'Put words there, or leave the block out, and the message too if nothing else is in it.',
      find: eachElement(
        'content',
        ({ text }, { content }) =>
          (text === '' || (isBlank(text) && asArray(content).length === 1)) && 'A text block is blank.',
      ),
    },
    {
      cause: 'empty-content',
      fix: 'Leave the message out.',
      find: ({ role, content }) =>
        role === 'user' &&
        !asArray(content).length && { pointer: '/content', message: 'A user message has no content.' },
    },
    {
      cause: 'empty-content',
      fix: 'Say what went wrong, in a few words.',
      find: eachElement('content', ({ toolResult }) => {
        const { status, content } = asObject(toolResult);
        return status === 'error' && !asArray(content).length && 'An error toolResult has no content.';
      }),
    },
    {
      cause: 'message-shape',
      fix: 'Parse the arguments, and send {} for none.',
      find: eachElement('content', ({ toolUse }) => {
        const { name, input } = asObject(toolUse);
        return toolUse != null && !isObject(input) && `The input of a call to ${textOf(name)} is not an object.`;
      }),
    },
    {
      cause: 'message-shape',
      fix: 'Drop the extension, and keep to letters, digits, single spaces, hyphens and brackets.',
      find: eachElement(
        'content',
        ({ document }) =>
          /[./]|\s\s/.test(textOf(valueAt(document, 'name'))) && "A document's name has characters that are refused.",
      ),
    },
    {
      cause: 'marker-position',
      fix: 'Put one cachePoint after the content that it should cover.',
      // Only a client is known to enforce this.
      certain: never,
      find: eachElement(
        'content',
        ({ cachePoint }, { content }, index) =>
          Boolean(cachePoint && (!index || valueAt(content, index - 1, 'cachePoint'))) &&
          'A cachePoint has no content before it.',
      ),
    },
    {
      cause: 'result-not-alone',
      fix: 'Send the video in a later user turn, after an assistant turn.',
      applies: ({ facts }) => facts.refusedBesideResult === 'attachments',
      certain: never,
      find: resultBeside(({ video }) => Boolean(video)),
    },
    {
      cause: 'result-not-alone',
      fix: 'Send the other content in a later user turn, after an assistant turn.',
      applies: ({ facts }) => facts.refusedBesideResult === 'anything',
      certain: never,
      find: resultBeside(({ toolResult, cachePoint }) => !toolResult && !cachePoint),
    },
  ],
  frame: [...claudeSettingChecks(CLAUDE_SETTINGS), emptySystemText],
  request: [
    {
      cause: 'missing-tool-config',
      fix: 'Keep toolConfig on every request whose history holds a tool call.',
      find: ({ tools, history }) =>
        !tools.blocks.length &&
        history.blocks.some(({ kind, serverSide }) => (kind === 'call' || kind === 'result') && !serverSide) && {
          pointer: '/toolConfig',
          message: 'The history holds tool blocks, but there is no toolConfig.',
        },
    },
    {
      ...pairing,
      // A surplus result is refused for every model; a missing one is known for Claude only.
      find: (prompt, from) =>
        (pairing.find(prompt, from) as Hit[]).map((hit) => ({
          ...hit,
          uncertain: hit.uncertain || (!hit.cause && !prompt.facts.demandsResults),
        })),
    },
    callIdShape,
    repeatedCallId,
    prefill,
    { ...markerLifetimes, applies: onClaude },
    {
      cause: 'marker-position',
      fix: 'Leave that cachePoint out.',
      find({ tools, system, history, model, facts: { cachePoints } }) {
        if (cachePoints === 'anywhere') return undefined;
        const sections = cachePoints === 'nowhere' ? [tools, system, history] : [tools];
        const [marker] = sections.flatMap(({ markers }) => markers);
        const where = cachePoints === 'nowhere' ? '' : ' among its tools';
        return marker && { pointer: marker.path, message: `${model} takes no cachePoint${where}.` };
      },
    },
    unknownToolReference,
    { ...tooManyMarkers, certain: onClaude },
    {
      cause: 'unsupported-on-model',
      fix: 'Leave ttl out.',
      certain: never,
      find({ tools, system, history, model, facts }) {
        const marker = [...tools.markers, ...system.markers, ...history.markers].find(({ ttl }) => ttl);
        const shortOnly = marker && !facts.markerLifetimes;
        return shortOnly && { pointer: marker.path, message: `${model} takes no ttl on a cachePoint.` };
      },
    },
  ],
};
