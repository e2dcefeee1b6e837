// Changes to what surrounds the prompt: the model, the URL, betas, settings and cache markers.

import { excerpt } from '../check/compare/block-change';
import { type Ignored, noteBodyDifference, noteItemDifference } from '../check/compare/ignored';
import { breakpointsOf, sectionOf } from '../check/positions';
import type { CheckedRequest } from '../check/request';
import { asObject, isObject, type JsonObject, pointerSegment, stringify, valueAt } from '../json/value';
import { memberValue } from '../wire/body';
import { hideCredentials } from '../wire/credentials';
import type { Prompt } from '../wire/prompt';
import { modelPointerOf } from '../wire/prompt';
import { withoutPort } from './address';
import { masked } from './mask';
import type { ChangeKind } from './report';
import type { Aligned, Difference } from './trace';

/** Reported as something else. */
const NOT_SETTINGS = /^\/(model|modelId|cache_control|anthropic_beta|betas)(\/|$)/;
/** These name one run's responses and users, and differ between any two recordings. */
const PER_RUN =
  /^\/(metadata|client_metadata|session_id|user|safety_identifier|conversation|requestMetadata)(\/|$)|_(response|message)_id$/;
const CACHE_KEY = '/prompt_cache_key';

function settingsOf({ body, settings }: Prompt, masks: RegExp[]): JsonObject {
  // Gemini and Converse keep these beside their tools.
  const toolChoice = settings.find(({ pointer }) => pointer === '/toolConfig/toolChoice')?.value;
  const { tools, ...config } = asObject(memberValue(body, 'toolConfig') ?? memberValue(body, 'tool_config'));
  const toolConfig = { ...config, toolChoice };
  return asObject(masked({ ...asObject(hideCredentials(body.fields)), toolConfig }, masks));
}

/** Objects on both sides are compared a level further. Below that lie schemas, whose key order counts. */
function differingSettings(
  before: JsonObject,
  after: JsonObject,
  base = '',
): [pointer: string, before?: string, after?: string][] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) => {
    const [old, fresh] = [valueAt(before, key), valueAt(after, key)];
    const pointer = base + pointerSegment(key);
    if (!base && isObject(old) && isObject(fresh)) return differingSettings(old, fresh, pointer);
    const [was, now] = [old, fresh].map((value) => (value == null ? undefined : stringify(value)));
    return NOT_SETTINGS.test(pointer) || (was === now && pointer !== CACHE_KEY) ? [] : [[pointer, was, now]];
  });
}

/** Markers are told by their distance from a section's end, so one that follows the conversation stays the same. */
function describeMarkers(request: CheckedRequest): string {
  const places = breakpointsOf(request).map(({ section, index, ttl }) => {
    const back = sectionOf(request, section).blocks.length - index;
    return `${back ? `${back} before the end` : 'the end'} of ${section}${ttl && ttl !== '5m' ? ` (${ttl})` : ''}`;
  });
  return places.join(', ') || 'none';
}

function lastMarker(request: CheckedRequest): string | undefined {
  const last = breakpointsOf(request).at(-1);
  return last && sectionOf(request, last.section).pointer(last.index - 1);
}

export class EnvelopeComparer {
  private readonly cacheKeys = new Map<string, string>();

  /** Two recordings may each have their own cache keys, as long as they use them alike. */
  constructor(
    private readonly recorded: boolean,
    private readonly masks: RegExp[],
  ) {}

  compare([{ request: before }, { request: after }]: Aligned): Difference[] {
    const [a, b] = [before.prompt, after.prompt];
    const differences: Difference[] = [];
    const note = (kind: ChangeKind, pointer: string, subject: string, old = '(not set)', fresh = '(not set)'): void => {
      if (old !== fresh)
        differences.push({
          kind,
          identity: subject,
          pointer,
          message: `${subject} changed.`,
          before: excerpt(old),
          after: excerpt(fresh),
        });
    };
    note('model', modelPointerOf(b), 'The model', `${a.provider}:${a.model}`, `${b.provider}:${b.model}`);
    if (a.format !== b.format) return differences;
    const [oldUrl, freshUrl] = [a.url, b.url].map(withoutPort);
    if (oldUrl && freshUrl && !differences.length) note('url', '', 'The URL', oldUrl, freshUrl);
    if (a.betas && b.betas)
      note('betas', '', 'The set of betas', a.betas.join(', ') || 'none', b.betas.join(', ') || 'none');
    const [oldMarkers, freshMarkers] = [describeMarkers(before), describeMarkers(after)];
    if (oldMarkers !== freshMarkers)
      note(
        'cache-markers',
        lastMarker(after) ?? lastMarker(before) ?? '',
        'The cache markers',
        oldMarkers,
        freshMarkers,
      );

    for (const [pointer, was, now] of differingSettings(settingsOf(a, this.masks), settingsOf(b, this.masks))) {
      if (this.recorded && was && now && (PER_RUN.test(pointer) || (pointer === CACHE_KEY && this.usedAlike(was, now))))
        continue;
      note('setting', pointer, `The setting ${pointer.slice(1).replaceAll('/', '.')}`, was, now);
    }
    return differences;
  }

  private usedAlike(before: string, after: string): boolean {
    const [forward, backward] = [`>${before}`, `<${after}`];
    if (!this.cacheKeys.has(forward) && !this.cacheKeys.has(backward))
      this.cacheKeys.set(forward, after).set(backward, before);
    return this.cacheKeys.get(forward) === after;
  }
}

/** For `--bytes`: blocks that the provider reads alike, written differently. */
export function byteChange([{ request: before }, { request: after }]: Aligned): Difference[] {
  const ignored = new Set<Ignored>();
  noteBodyDifference(before.prompt.body, after.prompt.body, ignored);
  let pointer = '';
  for (const name of after.prompt.cache.order) {
    const [old, fresh] = [sectionOf(before, name), sectionOf(after, name)];
    for (let index = 0; index < fresh.blocks.length && !ignored.size; index++) {
      const [a, b] = [old.blocks[index], fresh.blocks[index]];
      const whole = a && b?.index === 0 && a.item.blocks.every(({ key }, i) => key === b.item.blocks[i]?.key);
      if (whole) noteItemDifference(a.item, b.item, ignored);
      if (ignored.size) pointer = fresh.pointer(index, '');
    }
  }
  const kinds = [...ignored].join(', ');
  return kinds
    ? [
        {
          kind: 'bytes',
          identity: kinds,
          pointer,
          message: `The bytes differ in a way that the provider ignores: ${kinds}.`,
        },
      ]
    : [];
}
