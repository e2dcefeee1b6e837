// A file of tool definitions: an array, an MCP `tools/list` result, the JSON-RPC response around one, or an array of
// such results, one for each page.
import { asArray, asObject, type JsonObject, valueAt } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import type { JsonDocument } from './document';

export interface ToolList {
  entries: { definition: JsonObject; place: () => Place }[];
  /** Where the last page says that the server has more. */
  nextPage?: Place;
}

type Keys = (string | number)[];

/** The keys that lead to a `tools/list` result, if the value at `keys` is one or wraps one. */
function pageAt({ value }: JsonDocument, keys: Keys): Keys | undefined {
  // An OpenAI namespace has `tools` too, and a name.
  const isPage = (page: Keys): boolean =>
    Array.isArray(valueAt(value, ...page, 'tools')) && (!keys.length || valueAt(value, ...page, 'name') === undefined);
  return [keys, [...keys, 'result']].find(isPage);
}

function entriesAt(document: JsonDocument, keys: Keys): ToolList['entries'] {
  return asArray(valueAt(document.value, ...keys)).map((entry, index) => ({
    definition: asObject(valueAt(entry, 'function') ?? entry),
    place: () => document.locate([...keys, index]),
  }));
}

export function readToolList(document: JsonDocument): ToolList {
  const { value } = document;
  const candidates = Array.isArray(value) ? value.map((_, index) => [index]) : [[]];
  const pages = candidates.map((keys) => pageAt(document, keys));
  if (!pages.every((page) => page !== undefined)) {
    if (Array.isArray(value)) return { entries: entriesAt(document, []) };
    throw new InputError('Expected a list of tool definitions, or an MCP tools/list result.', document.locate([]));
  }
  // Python's SDK may write the field in snake case, and as null on the last page.
  const cursor = ['nextCursor', 'next_cursor']
    .map((key) => [...(pages.at(-1) ?? []), key])
    .find((keys) => valueAt(value, ...keys));
  return {
    entries: pages.flatMap((page) => entriesAt(document, [...page, 'tools'])),
    nextPage: cursor && document.locate(cursor),
  };
}
