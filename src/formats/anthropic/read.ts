// Source for what the cache is keyed on: Anthropic's pages on prompt caching and cache diagnostics (2026-08-22).

import { asArray, asObject, asString, isObject, type Json, stringify } from '../../json/value';
import { BILLING_LINE, takesBetasInBody } from '../../providers';
import { remembering } from '../../support/remember';
import { itemReader, type Reading } from '../../wire/block';
import type { Body } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Head, Prompt } from '../../wire/prompt';
import { type Stretch, sliceOf } from '../../wire/section';
import type { Endpoint } from '../format';
import { settingsReader } from '../shared/fields';
import { cacheRulesOf, destinationOf, promptOf, TOOLS_FIRST } from '../shared/prompt';
import { stretchOf } from '../shared/reading';
import { FIELDS, reachesClaude } from './fields';
import { readMessage, readSystemBlock, readTool } from './read-blocks';

function readFirstSystemBlock(value: Json): Reading {
  const reading = readSystemBlock(value);
  const isBilling = isObject(value) && asString(value.text)?.startsWith(BILLING_LINE);
  return isBilling ? { ...reading, parts: reading.parts.map((part) => ({ ...part, unread: true })) } : reading;
}

const toolItem = itemReader(readTool);
const systemItem = itemReader(readSystemBlock);
const firstSystemItem = itemReader(readFirstSystemBlock);
const messageItem = itemReader(readMessage);

const readSettings = settingsReader(FIELDS);

function systemStretches(body: Body, stripsBilling: boolean): Stretch[] {
  const all = stretchOf(body, 'system', systemItem);
  if (!stripsBilling || !all.pieces.length) return [all];
  return [sliceOf(stretchOf(body, 'system', firstSystemItem), 0, 1), sliceOf(all, 1)];
}

interface Betas {
  names: string[];
  json: string;
}

/** Nothing if a recorder has put a placeholder in the list. */
const betasIn = remembering((list): Betas | undefined => {
  const names = [...new Set(list.split(',').map((name) => name.trim()))].filter(Boolean).sort();
  return names.every((name) => /^[a-z][a-z\d-]*\d$/.test(name)) ? { names, json: stringify(names) } : undefined;
});

/** Recorders filter headers, so a missing beta header means "none" only beside the version header. */
function betasOf({ fields }: Body, headers: Endpoint['headers']): Betas | undefined {
  const header = headers?.['anthropic-beta'];
  const onInvokeModel = takesBetasInBody(asString(fields.anthropic_version));
  const inBody = fields.anthropic_beta ?? fields.betas ?? (onInvokeModel ? [] : undefined);
  if (!inBody && header === undefined && !/^\d/.test(headers?.['anthropic-version'] ?? '')) return undefined;
  return betasIn(inBody ? [...asArray(inBody).map(asString), header].join() : (header ?? ''));
}

/** A thread keeps its tools and system text. */
function threadHead({ tools, system }: Head, earlier: Head): Head {
  return { tools: tools.blocks.length ? tools : earlier.tools, system: system.blocks.length ? system : earlier.system };
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const { fields } = body;
  const destination = destinationOf(body, endpoint);
  const isClaude = reachesClaude(destination);
  const history = historySection(stretchOf(body, 'messages', messageItem));
  const betas = betasOf(body, endpoint.headers);
  const thread = asObject(fields.thread);
  const settings = readSettings(body, destination);
  if (betas) {
    const pointer = fields.anthropic_beta ? '/anthropic_beta' : '';
    settings.push({
      pointer,
      name: 'anthropic-beta',
      value: betas.json,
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
    certain: isClaude,
    optional: true,
  });
  return promptOf(destination, {
    betas: betas?.names,
    apiVersion: endpoint.headers?.['anthropic-version'],
    body,
    tools: sharedSection([stretchOf(body, 'tools', toolItem)]),
    system: sharedSection(systemStretches(body, isClaude && destination.host.quirks.stripsBillingLine === true)),
    history,
    settings,
    cache: cacheRulesOf(destination, { order: TOOLS_FIRST, marker: fields.cache_control }),
    held:
      thread.type === 'continue'
        ? { previousResponse: asString(thread.previous_message_id), head: threadHead }
        : undefined,
    storesAnswer: thread.type !== undefined,
  });
}
