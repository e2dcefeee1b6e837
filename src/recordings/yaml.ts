// Loads YAML as JSON values, with key order and number spelling as written.
import type { Event, Schema } from 'js-yaml';
import { isObject, type Json, numberOf, objectOf, textOf } from '../json/value';
import { LIMITS } from '../support/limits';
import { RecordingError } from './entry';
import { indentQuoted } from './yaml-indent';
import { type Lifted, liftMedia, notLifted } from './yaml-media';

type Yaml = typeof import('js-yaml');

/** A `!!binary` scalar, decoded only if someone asks. */
export class Binary {
  constructor(private readonly base64: string) {}

  decode(restore: (text: string) => string): Buffer {
    return Buffer.from(restore(this.base64), 'base64');
  }

  toJSON(): string {
    return this.base64;
  }
}

/** What PyYAML takes for a number and JSON can spell. It writes the strings `1e3` and `089` with no quotes. */
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+([eE][-+]\d+)?)?$/;
const CASSETTE_LIST = /^((http_)?interactions|requests|when)$/;
const STANDARD = 'tag:yaml.org,2002:';

type Members = [string, Json][];

function exactSchema(yaml: Yaml): Schema {
  const loadOnly = { identify: () => false };
  const number = (name: string): ReturnType<Yaml['defineScalarTag']> =>
    yaml.defineScalarTag<unknown>(STANDARD + name, {
      ...loadOnly,
      implicit: name === 'int',
      implicitFirstChars: [...'-0123456789'],
      resolve: (text, explicit) => (NUMBER.test(text) ? numberOf(text) : explicit ? text : yaml.NOT_RESOLVED),
    });
  const mapping = (name: string, matchByTagPrefix: boolean): ReturnType<typeof yaml.defineMappingTag<Members, Json>> =>
    yaml.defineMappingTag<Members, Json>(name, {
      ...loadOnly,
      matchByTagPrefix,
      create: () => [],
      addPair(members, key, value) {
        if (isObject(key) || Array.isArray(key)) return 'a key must be a scalar';
        members.push([textOf(key as Json), value as Json]);
        return '';
      },
      has: (members, key) => members.some(([name]) => name === key),
      keys: (object) => Object.keys(object as object),
      get: (object, key) => (object as Record<string, Json>)[String(key)],
      finalize: objectOf,
    });
  // Recorders tag their own language's types, such as `!!python/tuple`. The plain value will do.
  const foreign = ['!', `${STANDARD}python/`].flatMap((prefix) => [
    yaml.defineScalarTag(prefix, { ...loadOnly, matchByTagPrefix: true, resolve: (text) => text }),
    { ...yaml.seqTag, tagName: prefix, matchByTagPrefix: true },
    mapping(prefix, true),
  ]);
  const binaries = [`${STANDARD}binary`, '!binary'].map((name) =>
    yaml.defineScalarTag(name, { ...loadOnly, resolve: (text) => new Binary(text) }),
  );
  return yaml.CORE_SCHEMA.withTags(number('int'), number('float'), mapping(`${STANDARD}map`, false), binaries, foreign);
}

/** How large a value is once its aliases are written out. */
function expandedSize(
  value: unknown,
  sizes: Map<unknown, number>,
  depth: number,
  restore: (text: string) => string,
): number {
  const text = value instanceof Binary ? value.toJSON() : value;
  if (typeof text === 'string')
    return sizes.get(text) ?? (sizes.set(text, restore(text).length + 1).get(text) as number);
  if (!isObject(value) && !Array.isArray(value)) return 1;
  if (depth > LIMITS.nesting) return Number.POSITIVE_INFINITY;
  let size = sizes.get(value);
  if (size === undefined) {
    sizes.set(value, Number.POSITIVE_INFINITY);
    size = Object.entries(value).reduce(
      (sum, [key, member]) => sum + key.length + expandedSize(member, sizes, depth + 1, restore),
      1,
    );
    sizes.set(value, size);
  }
  return size;
}

/** Files that were joined with `cat` repeat a top-level key. Each further list of requests starts a document. */
function splitJoined(yaml: Yaml, events: Event[], text: string): Event[] {
  const { MAPPING, SEQUENCE, DOCUMENT, POP, SCALAR } = yaml.EVENT_ID;
  const split: Event[] = [];
  const enclosing: Event[] = [];
  let [children, opened] = [0, false];
  for (const event of events) {
    if (event.type === DOCUMENT) [children, opened] = [0, false];
    const isKey = enclosing.length === 2 && enclosing[1]?.type === MAPPING && children++ % 2 === 0;
    if (isKey && event.type === SCALAR && CASSETTE_LIST.test(yaml.getScalarValue(text, event))) {
      const reopened = enclosing.map((it) => (it.type === MAPPING ? { ...it, start: event.valueStart } : it));
      if (opened) split.push({ type: POP }, { type: POP }, ...reopened);
      opened = true;
    }
    split.push(event);
    if (event.type === POP) enclosing.pop();
    else if (event.type === MAPPING || event.type === SEQUENCE || event.type === DOCUMENT) enclosing.push(event);
  }
  return split;
}

/** For each document, its first line, and then the line of each mapping that is an element of a top-level list. */
function entryLines(yaml: Yaml, events: Event[], text: string): number[][] {
  const { MAPPING, SEQUENCE, DOCUMENT, POP } = yaml.EVENT_ID;
  const lines: number[][] = [];
  let [depth, line, newline] = [0, 1, text.indexOf('\n')];
  for (const event of events) {
    if (event.type === DOCUMENT) lines.push([]);
    if (event.type === MAPPING && (depth === 1 || depth === 3)) {
      for (; newline >= 0 && newline < event.start; newline = text.indexOf('\n', newline + 1)) line++;
      lines.at(-1)?.push(line);
    }
    if (event.type === POP) depth--;
    else if (event.type === MAPPING || event.type === SEQUENCE || event.type === DOCUMENT) depth++;
  }
  return lines;
}

export interface YamlDocument {
  value: Json;
  firstLine?: number;
  lines: number[];
  hasLifted: boolean;
  /** Puts back what was lifted out of the strings. */
  restore(text: string): string;
}

interface Loader {
  yaml: Yaml;
  schema: Schema;
}

let loader: Promise<Loader> | undefined;

function parse(yaml: Yaml, text: string): Event[] {
  return yaml.parseEvents(text, { maxDepth: LIMITS.nesting });
}

/** Nothing if what looked like a `!!binary` block was really text inside another scalar. */
function loadLifted(loaded: Loader, lifted: Lifted): YamlDocument[] | undefined {
  const { yaml } = loaded;
  const { text, blockOffsets } = lifted;
  if (!blockOffsets.size) return load(loaded, lifted);
  let events: Event[] = [];
  try {
    events = parse(yaml, text);
  } catch {
    // The file as it is will show whether the fault is its own.
  }
  const blocks = events.filter((event) => event.type === yaml.EVENT_ID.SCALAR && blockOffsets.has(event.tagEnd));
  return blocks.length === blockOffsets.size ? load(loaded, lifted, events) : undefined;
}

function load(
  { yaml, schema }: Loader,
  { text, hasLifted, restore }: Lifted,
  parsed: Event[] = parse(yaml, text),
): YamlDocument[] {
  const events = splitJoined(yaml, parsed, text);
  const values = yaml.constructFromEvents(events, {
    source: text,
    schema,
    json: true,
    maxAliases: LIMITS.yamlAliases,
  }) as Json[];
  const aliased = events.some(({ type }) => type === yaml.EVENT_ID.ALIAS);
  if (
    aliased &&
    expandedSize(values, new Map(), -1, restore) > Math.max(LIMITS.gzipFreeBytes, 4 * restore(text).length)
  ) {
    throw new RecordingError('the YAML aliases expand to more than the limit of 32 MiB');
  }
  const lines = entryLines(yaml, events, text);
  return values.map((value, index) => {
    const [firstLine, ...rest] = lines[index] ?? [];
    return { value, firstLine, lines: rest, hasLifted, restore };
  });
}

/** `bytes` must be UTF-8. */
export async function loadYaml(bytes: Buffer): Promise<YamlDocument[]> {
  loader ??= import('js-yaml').then((yaml) => ({ yaml, schema: exactSchema(yaml) }));
  const loaded = await loader;
  try {
    return loadLifted(loaded, liftMedia(bytes)) ?? load(loaded, notLifted(bytes));
  } catch (error) {
    if (!(error instanceof loaded.yaml.YAMLException)) throw error;
    if (error.reason === 'deficient indentation') {
      const indented = Buffer.from(indentQuoted(bytes.toString()));
      if (indented.length > bytes.length) return loadYaml(indented);
    }
    // Not the library's own message, which quotes the file and so may quote a credential.
    throw new RecordingError(
      `not valid YAML: ${error.reason}`,
      error.mark && error.mark.line + 1,
      error.mark && error.mark.column + 1,
    );
  }
}
