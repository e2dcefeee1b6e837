// Tool entries as written, in the scenario or in a file that it imports.

import { asString, isObject, type JsonObject } from '../json/value';
import { providerNamed, unknownProvider } from '../providers/service-name';
import { InputError, type Place } from '../support/input-error';
import { matchesGlob, suggest } from '../support/text';
import type { JsonDocument } from './document';
import type { Surroundings } from './linked-files';
import type { Path, Scenario, Tool } from './scenario';
import type { WrittenImport, WrittenTool } from './schema';
import { readToolList } from './tool-list';

const SCHEMA_SPELLINGS = ['parameters', 'input_schema', 'inputSchema'];
const NO_PARAMETERS: JsonObject = { type: 'object', properties: {} };

function definedTool(definition: JsonObject, path: Path, place: () => Place): Tool {
  const name = asString(definition.name);
  const keys = SCHEMA_SPELLINGS.filter((key) => definition[key] != null);
  const schema = definition[keys[0] ?? 'parameters'] ?? {};
  const type = asString(definition.type) ?? 'function';
  if (type !== 'function' && type !== 'custom') {
    const reason = `"${type}" is a tool that the provider runs. List it in the scenario as {"native": …}.`;
    throw new InputError(reason, place());
  }
  if (!name) throw new InputError('A tool needs a "name".', place());
  if (keys.length > 1) throw new InputError(`${name} has both "${keys[0]}" and "${keys[1]}". Keep one.`, place());
  if (!isObject(schema)) throw new InputError(`The schema of ${name} must be an object.`, place());
  return {
    name,
    description: asString(definition.description),
    // Providers refuse a schema with no type, so an empty one stands for "no arguments".
    parameters: Object.keys(schema).length ? schema : NO_PARAMETERS,
    strict: typeof definition.strict === 'boolean' ? definition.strict : undefined,
    searchable: definition.defer_loading === true,
    path,
    locate: place,
  };
}

function nativeDefinitions(written: JsonObject, path: Path, locate: Scenario['locate']): JsonObject {
  return Object.fromEntries(
    Object.entries(written).map(([key, entry]) => {
      const provider = providerNamed(key);
      if (!provider) throw new InputError(unknownProvider(key), locate([...path, 'definitions', key]));
      return [provider, entry];
    }),
  );
}

/** Whether an import takes a tool. A name that matches nothing would change the prompt unnoticed, so it is an error. */
function chooser(entry: WrittenImport, names: string[], locate: (path: Path) => Place): (name: string) => boolean {
  for (const key of ['only', 'except'] as const) {
    for (const [index, glob] of (entry[key] ?? []).entries()) {
      if (names.some((name) => matchesGlob(name, glob))) continue;
      throw new InputError(`${entry.from} has no tool "${glob}". ${suggest(glob, names)}`, locate([key, index]));
    }
  }
  const { only = ['*'], except = [] } = entry;
  const isChosen = (name: string): boolean =>
    only.some((glob) => matchesGlob(name, glob)) && !except.some((glob) => matchesGlob(name, glob));
  if (except.length && !names.some(isChosen))
    throw new InputError('This leaves no tool to import.', locate(['except']));
  return isChosen;
}

export function toolsInDocument(document: JsonDocument, path: Path): Tool[] {
  return readToolList(document).entries.map(({ definition, place }) => definedTool(definition, path, place));
}

function importTools(entry: WrittenImport, path: Path, { files, locate }: Surroundings): Tool[] {
  const { entries: found, nextPage } = readToolList(files.json(entry.from, locate([...path, 'from'])));
  // A tool that the provider runs has only a type, by which it can be left out.
  const names = found.map(({ definition }) => asString(definition.name ?? definition.type) ?? '');
  const isChosen = chooser(entry, names, (inEntry) => locate([...path, ...inEntry]));
  // Tools that are named one by one were all found, or the import would have been refused.
  const takesUnnamedTools = entry.only?.some((glob) => !names.includes(glob)) ?? true;
  if (nextPage && takesUnnamedTools) files.partialToolLists.set(nextPage.file, nextPage);
  return found
    .filter((_, index) => isChosen(names[index] as string))
    .map(({ definition, place }) => definedTool(definition, path, place))
    .map((tool) => ({
      ...tool,
      name: (entry.prefix ?? '') + tool.name,
      strict: entry.strict ?? tool.strict,
      searchable: entry.defer_loading ?? tool.searchable,
    }));
}

export function readTools(entries: WrittenTool[] | undefined, base: Path, around: Surroundings): Tool[] {
  return (entries ?? []).flatMap((entry, index): Tool | Tool[] => {
    const path = [...base, index];
    const locate = (): Place => around.locate(path);
    const plain = { parameters: NO_PARAMETERS, searchable: false, path, locate };
    if (typeof entry === 'string') return { ...plain, name: entry, bare: true };
    if ('native' in entry) {
      const native = nativeDefinitions((entry.definitions ?? {}) as JsonObject, path, around.locate);
      return { ...plain, name: entry.native, native };
    }
    return 'from' in entry ? importTools(entry, path, around) : definedTool(entry as JsonObject, path, locate);
  });
}
