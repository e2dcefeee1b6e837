// Source for what the cache is keyed on: Anthropic's pages on prompt caching and cache diagnostics (2026-08-22).

import { asArray, asObject, asString, isObject, type Json, stringify, valueAt } from '../../json/value';
import { takesBetasInBody } from '../../providers';
import { itemReader, type Reading } from '../../wire/block';
import { type Body, piecesOf } from '../../wire/body';
import type { CacheRules, Head, Prompt, Setting } from '../../wire/prompt';
import { historySection, type Stretch, sharedSection } from '../../wire/section';
import type { Endpoint } from '../format';
import { destinationOf, settingsReader, stretchOf } from '../shared/reading';
import { readMessage, readSystemBlock, readTool } from './read-blocks';

/** Claude Code's first system block. It varies from request to request, and Anthropic's own API strips it. */
const BILLING_PREFIX = 'x-anthropic-billing-header:';

function readFirstSystemBlock(value: Json): Reading {
  const reading = readSystemBlock(value);
  const isBilling = isObject(value) && asString(value.text)?.startsWith(BILLING_PREFIX);
  return isBilling ? { ...reading, parts: reading.parts.map((part) => ({ ...part, unread: true })) } : reading;
}

const toolItem = itemReader(readTool);
const systemItem = itemReader(readSystemBlock);
const firstSystemItem = itemReader(readFirstSystemBlock);
const messageItem = itemReader(readMessage);

const readSettings = settingsReader([
  { pointer: '/speed', loses: 'system', certain: true, defaults: ['"standard"'] },
  { pointer: '/thinking/type', loses: 'history', certain: true, defaults: ['"disabled"'] },
  { pointer: '/thinking/budget_tokens', loses: 'history', certain: true },
  {
    pointer: '/output_config/effort',
    loses: 'history',
    certain: true,
    defaults: ['"high"'],
    likelyDefaults: ['"medium"'],
  },
  { pointer: '/output_config/format', loses: 'history', certain: true },
  { pointer: '/output_format', loses: 'history', certain: true },
  {
    pointer: '/tool_choice',
    loses: 'history',
    certain: false,
    defaults: ['{"type":"auto"}', '{"disable_parallel_tool_use":false,"type":"auto"}'],
  },
  { pointer: '/context_management', loses: 'history', certain: false },
]);

function systemStretch(body: Body, stripsBilling: boolean): Stretch {
  const items = piecesOf(body, 'system').map((piece, index) =>
    piece.readBy(index || !stripsBilling ? systemItem : firstSystemItem),
  );
  return { pointer: '/system', first: Array.isArray(body.prompt.get('system')) ? 0 : undefined, items };
}

/** Recorders filter headers, so a missing beta header means "none" only beside the version header. */
function betasOf({ fields }: Body, headers: Endpoint['headers']): string[] | undefined {
  const header = headers?.['anthropic-beta'];
  const onInvokeModel = takesBetasInBody(asString(fields.anthropic_version));
  const inBody = fields.anthropic_beta ?? fields.betas ?? (onInvokeModel ? [] : undefined);
  if (!inBody && header === undefined && !/^\d/.test(headers?.['anthropic-version'] ?? '')) return undefined;
  const names = [...asArray(inBody).flatMap((name) => asString(name) ?? []), ...(header ?? '').split(',')];
  const betas = [...new Set(names.map((name) => name.trim()).filter(Boolean))].sort();
  return betas.every((name) => /^[a-z][a-z\d-]*\d$/.test(name)) ? betas : undefined;
}

/** A thread keeps its tools and system text. */
function threadHead({ tools, system }: Head, earlier: Head): Head {
  return { tools: tools.blocks.length ? tools : earlier.tools, system: system.blocks.length ? system : earlier.system };
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const { fields } = body;
  const destination = destinationOf(body, endpoint);
  const onClaude = destination.firstParty || destination.facts.family === 'claude';
  const history = historySection(stretchOf(body, 'messages', messageItem));
  const betas = betasOf(body, endpoint.headers);
  const thread = asObject(fields.thread);
  const settings: Setting[] = readSettings(body, onClaude);
  if (betas) {
    const pointer = fields.anthropic_beta ? '/anthropic_beta' : '';
    settings.push({
      pointer,
      name: 'anthropic-beta',
      value: stringify(betas),
      loses: 'history',
      certain: false,
      optional: true,
    });
  }
  // Citations are turned on by the sources in the history, and add to the system prompt.
  settings.push({
    pointer: '/messages',
    name: 'The use of citations',
    value: String(history.citable),
    loses: 'system',
    certain: onClaude,
    optional: true,
  });
  const cache: CacheRules = {
    ...destination.cacheTerms,
    order: ['tools', 'system', 'history'],
    automaticMarker: fields.cache_control ? { ttl: asString(valueAt(fields.cache_control, 'ttl')) } : undefined,
    messageEndsCount: false,
  };
  return {
    ...destination,
    betas,
    apiVersion: endpoint.headers?.['anthropic-version'],
    body,
    tools: sharedSection([stretchOf(body, 'tools', toolItem)]),
    system: sharedSection([systemStretch(body, onClaude && destination.host.quirks.stripsBillingLine === true)]),
    history,
    settings,
    cache,
    held:
      thread.type === 'continue'
        ? { previousResponse: asString(thread.previous_message_id), head: threadHead }
        : undefined,
    storesAnswer: thread.type !== undefined,
  };
}
