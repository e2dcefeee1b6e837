import { escapeUnsafeInJson } from './wording';

/** JSON that is safe in a terminal or a CI log. */
export function printableJson(value: object): string {
  return `${escapeUnsafeInJson(JSON.stringify(value, null, 2))}\n`;
}
