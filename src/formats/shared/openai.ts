// What Responses and Chat Completions have in common. Source: OpenAI's prompt caching guide and openai 7.83.0.

import { asArray, asObject, asString, type MaybeJson, valueAt } from '../../json/value';
import { isRouted } from '../../providers/models';
import type { Marker, Part, Reading, Role } from '../../wire/block';
import type { Body } from '../../wire/body';
import { secondsOf } from '../../wire/lifetime';
import type { CacheRules, Destination, Setting } from '../../wire/prompt';
import { type SettingRule, settingsReader, textPart } from './reading';
import { blocksOf, markersOn, tidy } from './tidy';

export function roleOf(role: MaybeJson): Role {
  return role === 'assistant' ? 'model' : role === 'system' || role === 'developer' ? 'system' : 'user';
}

const TEXT_TYPES = new Set<MaybeJson>(['text', 'input_text', 'output_text']);

/** The `content` of a message. */
export function readContent(content: MaybeJson, role: Role): Required<Reading> {
  const shorthand = typeof content === 'string';
  const parts: Part[] = [];
  const markers: Marker[] = [];
  blocksOf(content).forEach((block, index) => {
    const path = shorthand ? '/content' : `/content/${index}`;
    const kind = role === 'model' ? 'other' : 'media';
    parts.push(
      TEXT_TYPES.has(block.type) ? textPart(block.text, role, path) : { kind, role, path, value: tidy(block) },
    );
    markersOn(block, path, index + 1, markers);
  });
  return { parts, shorthand, markers };
}

/** A result's content, alike whether it is a string or one text part. */
export function resultContent(content: MaybeJson): MaybeJson {
  if (!Array.isArray(content) && typeof content !== 'string') return content;
  return blocksOf(content).map((block) => (TEXT_TYPES.has(block.type) ? { type: 'text', text: block.text } : block));
}

/** Returns a reader of OpenAI's settings, and of a format's `others`. */
export function openAiSettings(
  pointers: { format: string; verbosity: string; effort: string },
  others: SettingRule[],
): (body: Body, destination: Destination) => Setting[] {
  const whole = { loses: 'tools', certain: true } as const;
  const readRendered = settingsReader([
    { ...whole, pointer: '/parallel_tool_calls', defaults: ['true'] },
    { ...whole, pointer: pointers.format, defaults: ['{"type":"text"}'] },
    { ...whole, pointer: pointers.verbosity, defaults: ['"medium"'] },
    { ...whole, pointer: pointers.effort, likelyDefaults: ['"medium"', '"none"'] },
  ]);
  const readRest = settingsReader([
    { ...whole, pointer: '/service_tier', defaults: ['"auto"'], likelyDefaults: ['"default"'] },
    { ...whole, pointer: '/prompt_cache_key' },
    ...others,
  ]);
  return (body, { model, facts, firstParty }) => {
    // What the model reads changes behind a proxy too. A router that takes `vendor/model` translates settings.
    const rendered = firstParty || (facts.family === 'gpt' && !isRouted(model));
    return readRendered(body, rendered).concat(readRest(body, firstParty));
  };
}

export function openAiCache({ fields }: Body, { cacheTerms }: Destination): CacheRules {
  const options = asObject(fields.prompt_cache_options);
  // `in_memory` lasts 5 to 10 idle minutes as a rule, and an hour at most.
  const retention = fields.prompt_cache_retention === 'in_memory' ? '1h' : fields.prompt_cache_retention;
  return {
    ...cacheTerms,
    order: ['tools', 'system', 'history'],
    writes: options.mode === 'explicit' ? 'at-markers' : cacheTerms.writes,
    automaticMarker: fields.cache_control ? { ttl: asString(valueAt(fields.cache_control, 'ttl')) } : undefined,
    lifetime: secondsOf(options.ttl) ?? secondsOf(retention) ?? cacheTerms.lifetime,
    // A model that caches at markers is behind a gateway, which translates and merges the messages.
    messageEndsCount: cacheTerms.writes !== 'at-markers',
  };
}

/** `tool_choice` can hold tools back without changing `tools`. Chat Completions nests it one level deeper. */
export function allowedTools({ fields }: Body): string[] | undefined {
  const choice = asObject(fields.tool_choice);
  if (choice.type !== 'allowed_tools') return undefined;
  const entries = asArray(valueAt(choice, 'allowed_tools', 'tools') ?? choice.tools).map(asObject);
  return entries.flatMap((entry) => asString(valueAt(entry, 'function', 'name') ?? entry.name ?? entry.type) ?? []);
}
