// Features that need a beta or a newer model. Sources: Anthropic's page on mid-conversation system messages
// (2026-11-01), its list of errors, and @ai-sdk/anthropic 4.0.129.

import { asObject } from '../../json/value';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Check, Hit } from '../shared/checks';
import { BETAS } from './betas';

/** Either unlocks some of the edits that `context_management` lists. */
const CONTEXT_BETAS = ['context-management-2025-06-27', 'compact-2026-01-12'];

/** Betas that are known to be about something else, without their dates. Source: @anthropic-ai/sdk 1.25.0. */
const OTHER_BETAS =
  /^(advanced-tool-use|advisor-tool|code-execution|computer-use|context-1m|effort|extended-cache-ttl|fallback-credit|fast-mode|files-api|fine-grained-tool-streaming|interleaved-thinking|mcp-client|output-\d+k|pdfs|prompt-caching|resumption|server-side-fallback|skills|structured-outputs|task-budgets|token-efficient-tools|web-fetch)-[\d-]+$/;
const FEATURE_BETAS: string[] = [...Object.values(BETAS), ...CONTEXT_BETAS];

export const definesTool = ({ kind, events }: Block): boolean =>
  kind === 'tool-change' && events?.[0]?.action === 'define' && !events[0].group;
const changesTool = ({ kind }: Block): boolean => kind === 'tool-change';

/** The pointer of the first system block from `from` on that passes `test`. */
function findSystemBlock({ history }: Prompt, from: number, test: (block: Block) => boolean): string | undefined {
  const { systemBlocks, blocks } = history;
  if ((systemBlocks.at(-1) ?? -1) < from) return undefined;
  const found = systemBlocks.find((index) => index >= from && test(blocks[index] as Block));
  return found === undefined ? undefined : history.pointer(found);
}

/** Says where a request uses a feature, if it does. */
type Use = (prompt: Prompt, from: number) => string | undefined | false;

const inHistory =
  (test: (block: Block) => boolean): Use =>
  (prompt, from) =>
    findSystemBlock(prompt, from, test);
const inBody =
  (key: string): Use =>
  ({ body }) =>
    body.fields[key] != null && `/${key}`;

const BETA_FEATURES: { feature: string; use: Use; betas: string[] }[] = [
  { feature: 'A tool_addition by definition', use: inHistory(definesTool), betas: [BETAS.inlineTools] },
  {
    feature: 'A tool change',
    use: inHistory((block) => changesTool(block) && !definesTool(block)),
    betas: [BETAS.toolChanges, BETAS.inlineTools],
  },
  { feature: 'clear_at', use: inHistory(({ type }) => type === 'clear_at'), betas: [BETAS.clearAt] },
  {
    feature: 'output_config on a message',
    use: inHistory(({ type }) => type === 'output_config'),
    betas: [BETAS.outputConfig, BETAS.perTurnControl],
  },
  {
    feature: 'block_binding',
    use: ({ body }) => asObject(body.fields.thinking).block_binding != null && '/thinking/block_binding',
    betas: [BETAS.thinkingBinding],
  },
  { feature: 'thread', use: inBody('thread'), betas: [BETAS.threads] },
  { feature: 'compaction', use: inBody('compaction'), betas: [BETAS.compaction] },
  { feature: 'context_management', use: inBody('context_management'), betas: CONTEXT_BETAS },
];

function missingBetas(prompt: Prompt, from: number): Hit[] {
  const { betas: sent, held } = prompt;
  const hits: Hit[] = [];
  if (!sent) return hits;
  BETA_FEATURES.forEach(({ feature, use, betas }) => {
    const pointer = use(prompt, from);
    if (!pointer || betas.some((beta) => sent.includes(beta))) return;
    // A beta that is not known here, or the thread's first request, may unlock it.
    const uncertain =
      held !== undefined || sent.some((beta) => !FEATURE_BETAS.includes(beta) && !OTHER_BETAS.test(beta));
    hits.push({ pointer, subject: feature, message: `${feature} needs the beta ${betas[0]}.`, uncertain });
  });
  return hits;
}

function unsupportedOnModel(prompt: Prompt, from: number): Hit[] {
  const { model, facts, body, tools } = prompt;
  const hits: Hit[] = [];
  if (facts.family !== 'claude') return hits;
  const refuse = (pointer: string | undefined, what: string, uncertain = false): void => {
    if (pointer) hits.push({ pointer, subject: what, message: `${model} does not take ${what}.`, uncertain });
  };
  const { toolChanges } = facts;
  const { fields } = body;
  if (toolChanges === 'none') refuse(findSystemBlock(prompt, from, changesTool), 'tool changes');
  if (toolChanges === 'reference')
    refuse(findSystemBlock(prompt, from, definesTool), 'a tool_addition by definition', true);
  if (facts.systemRole !== 'yes')
    refuse(
      findSystemBlock(prompt, from, (block) => !changesTool(block)),
      'a system message inside messages',
      facts.systemRole === 'ignored',
    );
  const search = facts.toolSearch ? -1 : tools.blocks.findIndex((tool) => tool.search || tool.deferred);
  if (search >= 0) refuse(tools.pointer(search), 'tool search or defer_loading');

  const onInvokeModel = /\/invoke\b/.test(prompt.url ?? '');
  if (fields.cache_control != null && onInvokeModel && !facts.topLevelMarkerOnBedrock)
    refuse('/cache_control', 'a top-level cache_control on Bedrock');
  return hits;
}

export const featureChecks: Check<Prompt>[] = [
  {
    cause: 'missing-beta',
    fix: 'Send the beta from the first request, in anthropic-beta (on InvokeModel, in the body as anthropic_beta).',
    find: missingBetas,
  },
  { cause: 'unsupported-on-model', fix: 'Drop the feature, or use a model that has it.', find: unsupportedOnModel },
];
