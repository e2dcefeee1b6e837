// What Bedrock Converse answers with 400. Sources: @aws-sdk/client-bedrock-runtime 3.1199.0, AWS's page on prompt
// caching, pydantic-ai's Bedrock model, and errors reported in public issues.

import { asArray, asObject, type JsonObject } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { type Check, type Checks, type Hit, never } from '../shared/checks';
import { adjacentPairing, duplicateTool, tooManyMarkers, unknownToolReference } from '../shared/common-checks';

const blocksIn = (message: JsonObject): JsonObject[] => asArray(message.content).map(asObject);
const onClaude = ({ facts }: Prompt): boolean => facts.family === 'claude';
const pairing = adjacentPairing({ mergesModelTurns: true, resultsComeFirst: false });

function eachBlock(
  describe: (block: JsonObject, before: JsonObject | undefined) => string | false,
): Check<JsonObject>['find'] {
  return (message) =>
    blocksIn(message).flatMap((block, index, blocks) => {
      const fault = describe(block, blocks[index - 1]);
      return fault ? { pointer: `/content/${index}`, message: fault } : [];
    });
}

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
  toolList: [{ ...duplicateTool, certain: onClaude }],
  message: [
    {
      cause: 'empty-content',
      fix: 'Leave an empty text block out, and give an error result some text.',
      find: eachBlock(({ text, toolResult }) => {
        const { status, content } = asObject(toolResult);
        return text === ''
          ? 'A text block is empty.'
          : status === 'error' && !asArray(content).length && 'An error toolResult has no content.';
      }),
    },
    {
      cause: 'marker-position',
      fix: 'Put one cachePoint after the content that it should cover.',
      // Only a client is known to enforce this.
      certain: never,
      find: eachBlock(
        ({ cachePoint }, before) =>
          Boolean(cachePoint && (!before || before.cachePoint)) && 'A cachePoint has no content before it.',
      ),
    },
    {
      cause: 'result-not-alone',
      fix: 'Send the attachment in a user turn of its own.',
      applies: ({ facts }) => facts.refusedBesideResult === 'attachments',
      certain: never,
      find: resultBeside(({ document, video }) => Boolean(document ?? video)),
    },
    {
      cause: 'result-not-alone',
      fix: 'Send the other content in a user turn of its own.',
      applies: ({ facts }) => facts.refusedBesideResult === 'anything',
      certain: never,
      find: resultBeside(({ toolResult, cachePoint }) => !toolResult && !cachePoint),
    },
  ],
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
