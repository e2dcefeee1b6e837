// Tool entries as written, in the scenario or in a file that it imports.

import { asObject, asString, isObject, type Json, type JsonObject, valueAt } from '../json/value';
import { providerNamed, unknownProvider } from '../providers/service-name';
import { InputError, type Place } from '../support/input-error';
import type { JsonDocument } from './document';
import type { Path, Scenario, Tool } from './scenario';
import type { WrittenTool } from './schema';

const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema'];
const NO_PARAMETERS: JsonObject = { type: 'object', properties: {} };

function definedTool(definition: JsonObject, path: Path, place: () => Place): Tool {
  const name = asString(definition.name);
  const keys = SCHEMA_KEYS.filter((key) => definition[key] != null);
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

/** Reads an array of definitions, an MCP `tools/list` result, or the JSON-RPC response around one. */
export function toolsInDocument(document: JsonDocument, path: Path): Tool[] {
  const root = [[], ['tools'], ['result', 'tools']].find((keys) => Array.isArray(valueAt(document.value, ...keys)));
  if (!root) {
    throw new InputError('Expected a list of tool definitions, or an MCP tools/list result.', document.locate([]));
  }
  return (valueAt(document.value, ...root) as Json[]).map((entry, index) =>
    definedTool(asObject(valueAt(entry, 'function') ?? entry), path, () => document.locate([...root, index])),
  );
}

export function readTools(
  entries: WrittenTool[] | undefined,
  base: Path,
  locate: Scenario['locate'],
  importFile: (from: string, place: () => Place) => JsonDocument,
): Tool[] {
  return (entries ?? []).flatMap((entry, index): Tool | Tool[] => {
    const path = [...base, index];
    const plain = { parameters: NO_PARAMETERS, searchable: false, path };
    if (typeof entry === 'string') return { ...plain, name: entry, bare: true };
    if ('native' in entry) {
      const native = nativeDefinitions((entry.definitions ?? {}) as JsonObject, path, locate);
      return { ...plain, name: entry.native, native };
    }
    if (!('from' in entry)) return definedTool(entry as JsonObject, path, () => locate(path));
    const imported = toolsInDocument(
      importFile(entry.from, () => locate([...path, 'from'])),
      path,
    );
    return imported.map((tool) => ({ ...tool, searchable: entry.defer_loading ?? tool.searchable }));
  });
}
