// Each format has a table of its request's fields. A field holds prompt, or the cache is keyed on it, or neither.
// Two requests can differ in a cache key and still mean the same: leaving `effort` out is `"high"` on one model and
// `"medium"` on another. So a key is read as a `Setting` only where it differs from this model's default.

import { digest } from '../../json/digest';
import { asObject, type Json, type MaybeJson, pointerKeys, stringify } from '../../json/value';
import type { ModelFacts } from '../../providers/models/facts';
import type { Body } from '../../wire/body';
import { hideCredentials } from '../../wire/credentials';
import type { Destination, SectionName, Setting } from '../../wire/prompt';
import { tidy } from './tidy';

type Values = Json[] | ((facts: ModelFacts) => MaybeJson[]);

export interface CacheKey {
  /** A JSON Pointer from the field, if the key is only a part of it. */
  path?: string;
  /** For a second spelling of a key: the name of the first. */
  name?: string;
  /** The first section that a change loses. */
  loses: SectionName;
  /** Where the effect is documented. Elsewhere a change only warns. */
  documented?: (destination: Destination) => boolean;
  /** Values that equal leaving it out. */
  defaults?: Values;
  /** Values that may equal leaving it out. */
  likelyDefaults?: Values;
  /** Gives one spelling to values that mean the same. */
  canonical?: (value: Json) => MaybeJson;
  /** Left out, it may stand for any value. */
  optional?: boolean;
}

/** A field that the table lacks counts as `neither`, since gateways add fields that differ in every request. */
export type FieldTable = Record<string, 'prompt' | 'neither' | CacheKey[]>;

const textOf = (value: MaybeJson): string | undefined => (value == null ? undefined : stringify(tidy(value)));

function isAmong(text: string, values: Values | undefined, facts: ModelFacts): boolean {
  return (typeof values === 'function' ? values(facts) : (values ?? [])).some((value) => textOf(value) === text);
}

const nameAt = (pointer: string): string => pointer.slice(1).replaceAll('/', '.');

/** Findings quote a setting. One that holds a secret is told from another by a short hash. */
function fitToShow(pointer: string, value: Json): string {
  const key = pointer.slice(pointer.lastIndexOf('/') + 1);
  const safe = asObject(hideCredentials({ [key]: value }))[key] as Json;
  const text = stringify(tidy(safe));
  return safe === value ? text : `${text} #${digest(key, tidy(value)).key.charCodeAt(0).toString(16)}`;
}

/** Nothing for a value that equals leaving the key out. */
export function readSetting(key: CacheKey, pointer: string, found: Json, to: Destination): Setting | undefined {
  const canonical = (key.canonical ? key.canonical(found) : found) ?? null;
  const value = textOf(canonical);
  if (value === undefined || isAmong(value, key.defaults, to.facts)) return undefined;
  return {
    pointer,
    name: key.name ?? nameAt(pointer),
    value: fitToShow(pointer, canonical),
    loses: key.loses,
    certain: key.documented?.(to) ?? false,
    mayBeDefault: isAmong(value, key.likelyDefaults, to.facts),
    optional: key.optional,
  };
}

/** How an object spells a key, in a format that has more than one way. */
export type Spelling = (holder: MaybeJson, key: string) => string;

type KeyReader = (fields: Body['fields'], destination: Destination) => Setting | undefined;

function keyReader(pointer: string, key: CacheKey, spell: Spelling): KeyReader {
  const path = pointerKeys(pointer);
  const named = { name: nameAt(pointer), ...key };
  // Most requests repeat the value of the one before, and a response schema can be long.
  let last: { field: MaybeJson; facts: ModelFacts; route: unknown; setting: Setting | undefined } | undefined;
  return (fields, destination) => {
    const field = fields[spell(fields, path[0] as string)];
    if (field == null) return undefined;
    const { facts, route } = destination;
    if (last?.field === field && last.facts === facts && last.route === route) return last.setting;
    let found: MaybeJson = fields;
    let written = '';
    for (const step of path) {
      const spelled = spell(found, step);
      written += `/${spelled}`;
      found = asObject(found)[spelled];
    }
    last = {
      field,
      facts,
      route,
      setting: found == null ? undefined : readSetting(named, written, found, destination),
    };
    return last.setting;
  };
}

/** Returns a reader of the table's cache keys. */
export function settingsReader(
  table: FieldTable,
  spell: Spelling = (_, key) => key,
): (body: Body, destination: Destination) => Setting[] {
  const readers = Object.entries(table).flatMap(([field, role]) =>
    typeof role === 'string' ? [] : role.map((key) => keyReader(`/${field}${key.path ?? ''}`, key, spell)),
  );
  return ({ fields }, destination) => {
    const settings: Setting[] = [];
    for (const read of readers) {
      const setting = read(fields, destination);
      if (setting) settings.push(setting);
    }
    return settings;
  };
}

/** The defaults of a key for effort. Where the model's own is not known, it may be any of `candidates`. */
export function effortDefaults(...candidates: string[]): Pick<CacheKey, 'defaults' | 'likelyDefaults'> {
  return {
    defaults: ({ defaultEffort }) => [defaultEffort],
    likelyDefaults: ({ defaultEffort }) => (defaultEffort ? [] : candidates),
  };
}
