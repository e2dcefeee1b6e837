// What Responses and Chat Completions have in common. Source: OpenAI's prompt caching guide and openai 7.83.0.

import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  valueAt,
} from '../../json/value';
import type { Marker, Part, Reading, Role } from '../../wire/block';
import type { Body } from '../../wire/body';
import { secondsOf } from '../../wire/lifetime';
import type { CacheRules, Destination } from '../../wire/prompt';
import { cacheRulesOf, TOOLS_FIRST } from './prompt';
import { textPart } from './reading';
import { blocksOf, markersOn, tidyWith, unless } from './tidy';

export function roleOf(role: MaybeJson): Role {
  return role === 'assistant' ? 'model' : role === 'system' || role === 'developer' ? 'system' : 'user';
}

/** `system` and `developer` are one role to us, and two to the model. */
export const USUAL_ROLES: readonly string[] = ['user', 'assistant'];

/** An image's `detail` is `auto` unless it is stated. */
function tidyMedia(block: JsonObject): Json {
  const { image_url } = block;
  return tidyWith(block, {
    detail: unless(block.detail, 'auto'),
    image_url: isObject(image_url) ? { ...image_url, detail: unless(image_url.detail, 'auto') } : image_url,
  });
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
      TEXT_TYPES.has(block.type) ? textPart(block.text, role, path) : { kind, role, path, value: tidyMedia(block) },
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

export function openAiCache({ fields }: Body, destination: Destination): CacheRules {
  const options = asObject(fields.prompt_cache_options);
  // `in_memory` lasts 5 to 10 idle minutes as a rule, and an hour at most.
  const retention = fields.prompt_cache_retention === 'in_memory' ? '1h' : fields.prompt_cache_retention;
  const { cacheKey } = destination.route;
  return cacheRulesOf(destination, {
    order: TOOLS_FIRST,
    off: cacheKey?.need === 'required' && fields[cacheKey.name] == null ? 'unkeyed' : undefined,
    writes: options.mode === 'explicit' ? 'at-markers' : undefined,
    marker: fields.cache_control,
    lifetime: secondsOf(options.ttl) ?? secondsOf(retention),
    // A model that caches at markers is behind a gateway, which translates and merges the messages.
    messageEndsCount: destination.cacheTerms.writes !== 'at-markers',
  });
}

/** `tool_choice` can hold tools back without changing `tools`. Chat Completions nests it one level deeper. */
export function allowedTools({ fields }: Body): string[] | undefined {
  const choice = asObject(fields.tool_choice);
  if (choice.type !== 'allowed_tools') return undefined;
  const entries = asArray(valueAt(choice, 'allowed_tools', 'tools') ?? choice.tools).map(asObject);
  return entries.flatMap((entry) => asString(valueAt(entry, 'function', 'name') ?? entry.name ?? entry.type) ?? []);
}
