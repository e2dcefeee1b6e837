// Features that need a beta or a newer model. Sources: Anthropic's page on mid-conversation system messages
// (2026-11-01), its list of errors, and @ai-sdk/anthropic 4.0.129.
import { claudeModel } from '../../models/claude';
import type { Block } from '../../wire/block';
import { valueAt } from '../../wire/json';
import type { Prompt } from '../../wire/prompt';
import type { Check, Hit } from '../shared/checks';
import { hostOf, typeOf } from '../shared/reading';
import { BETAS } from './betas';

/** Either unlocks some of the edits that `context_management` lists. */
const CONTEXT_BETAS = ['context-management-2025-06-27', 'compact-2026-01-12'];

export const definesTool = ({ kind, events }: Block): boolean =>
  kind === 'tool-change' && events?.[0]?.action === 'define' && !events[0].group;
const changesTool = ({ kind }: Block): boolean => kind === 'tool-change';

/** Returns a search for the pointer of the first system block in the history that passes a test. */
function systemBlockFinder({ history }: Prompt): (test: (block: Block) => boolean) => string | undefined {
  const indexes: number[] = [];
  for (let index = 0; index < history.blocks.length; index++)
    if (history.blocks[index]?.role === 'system') indexes.push(index);
  return (test) => {
    const found = indexes.find((index) => test(history.blocks[index] as Block));
    return found === undefined ? undefined : history.pointer(found);
  };
}

function missingBetas(prompt: Prompt): Hit[] {
  const { betas, body, held } = prompt;
  if (!betas) return [];
  const { thinking, thread, compaction, context_management } = body.fields;
  const find = systemBlockFinder(prompt);
  const needs: [pointer: string | undefined | false, feature: string, ...betas: string[]][] = [
    [find(definesTool), 'A tool_addition by definition', BETAS.inlineTools],
    [find((block) => changesTool(block) && !definesTool(block)), 'A tool change', BETAS.toolChanges, BETAS.inlineTools],
    [find(({ type }) => type === 'clear_at'), 'clear_at', BETAS.clearAt],
    [find(({ type }) => type === 'output_config'), 'output_config on a message', BETAS.outputConfig],
    [valueAt(thinking, 'block_binding') != null && '/thinking/block_binding', 'block_binding', BETAS.thinkingBinding],
    [thread != null && '/thread', 'thread', BETAS.threads],
    [compaction != null && '/compaction', 'compaction', BETAS.compaction],
    [context_management != null && '/context_management', 'context_management', ...CONTEXT_BETAS],
  ];
  return needs.flatMap(([pointer, feature, ...accepted]) => {
    if (!pointer || accepted.some((beta) => betas.includes(beta))) return [];
    // A later date of the same beta, or the thread's first request, may unlock it.
    const uncertain =
      held !== undefined || accepted.some((beta) => betas.some((sent) => sent.startsWith(beta.slice(0, -10))));
    return { pointer, message: `${feature} needs the beta ${accepted[0]}.`, uncertain };
  });
}

function unsupportedOnModel(prompt: Prompt): Hit[] {
  const { model, body, history, tools, url } = prompt;
  const facts = claudeModel(model);
  if (!facts) return [];
  const { version, toolChanges } = facts;
  const thinking = typeOf(body.fields.thinking);
  const forced = ['any', 'tool'].includes(typeOf(body.fields.tool_choice) ?? '');
  const find = systemBlockFinder(prompt);
  const last = history.blocks.at(-1);
  // A paused turn is sent back as it is, to be continued.
  const prefill =
    last?.role === 'model' &&
    last.kind === 'text' &&
    last.item.blocks.every(({ kind }) => kind === 'text' || kind === 'thinking');
  const summarises = body.fields.compaction != null;
  const search = facts.toolSearch ? -1 : tools.blocks.findIndex((tool) => tool.search || tool.deferred);
  const onLegacyBedrock = hostOf(url).startsWith('bedrock-runtime') && version <= 406;
  const faults: [pointer: string | undefined | false, what: string, uncertain?: boolean][] = [
    [toolChanges === 'none' && find(changesTool), 'tool changes'],
    [toolChanges === 'reference' && find(definesTool), 'a tool_addition by definition', true],
    // Sonnet 5 was seen to answer 200 and ignore the message.
    [!facts.systemRole && find((block) => !changesTool(block)), 'a system message inside messages', version >= 500],
    [search >= 0 && tools.pointer(search), 'tool search or defer_loading'],
    [forced && !facts.forcedToolChoice && '/tool_choice', 'a forced tool_choice'],
    [forced && thinking === 'enabled' && '/tool_choice', 'a forced tool_choice while thinking is enabled'],
    [
      prefill && version >= 406 && history.pointer(history.blocks.length - 1),
      'a prefilled assistant message',
      summarises,
    ],
    [thinking === 'enabled' && version >= 407 && '/thinking/type', 'thinking of type "enabled"'],
    [thinking === 'adaptive' && version <= 405 && '/thinking/type', 'adaptive thinking'],
    [onLegacyBedrock && body.fields.cache_control != null && '/cache_control', 'a top-level cache_control on Bedrock'],
  ];
  return faults.flatMap(([pointer, what, uncertain]) =>
    pointer ? { pointer, message: `${model} does not take ${what}.`, uncertain } : [],
  );
}

export const featureChecks: Check<Prompt>[] = [
  { cause: 'missing-beta', fix: 'Send the beta in anthropic-beta, from the first request.', find: missingBetas },
  { cause: 'unsupported-on-model', fix: 'Drop the feature, or use a model that has it.', find: unsupportedOnModel },
];
