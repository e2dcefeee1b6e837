// Turns the validator's issues into one message that a person can act on.
import type * as z from 'zod/mini';
import { isObject, type Json, valueAt } from '../json/value';
import { InputError } from '../support/input-error';
import { suggest } from '../support/text';
import type { JsonDocument } from './document';
import type { Path } from './scenario';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** The key that a union's branch demands and the value lacks. */
function missingKey(branch: Issue[], value: Json | undefined): string | undefined {
  const issue = branch.find(({ path }) => path.length === 1 && valueAt(value, path[0] as string) === undefined);
  return issue?.path[0] as string | undefined;
}

function suggestValue(value: Json, allowed: unknown[]): string {
  if (typeof value === 'string' && allowed.every((it) => typeof it === 'string')) return suggest(value, allowed);
  return `Write ${allowed.map((it) => JSON.stringify(it)).join(' or ')}.`;
}

function explainUnion(branches: Issue[][], path: Path, root: Json): [Path, string] {
  const value = valueAt(root, ...path);
  const rightType = branches.filter((branch) => !branch.some((it) => it.code === 'invalid_type' && !it.path.length));
  const unknownIn = (branch: Issue[], key: string): boolean =>
    branch.some((it) => it.code === 'unrecognized_keys' && !it.path.length && it.keys.includes(key));
  const [meant, alsoMeant] = rightType.filter((branch) => !missingKey(branch, value));
  if (meant && alsoMeant && isObject(value)) {
    const own = Object.keys(value).find((key) => !unknownIn(meant, key) && unknownIn(alsoMeant, key));
    const other = Object.keys(value).find((key) => unknownIn(meant, key) && !unknownIn(alsoMeant, key));
    if (own && other) return [[...path, other], `"${other}" cannot go with "${own}". Give each an entry of its own.`];
  }
  if (meant) return explain(meant, path, root);
  if (!isObject(value) || !rightType.length) {
    const types = branches.flat().flatMap((it) => (it.code === 'invalid_type' ? (TYPE_NAMES[it.expected] ?? []) : []));
    return [path, `Expected ${[...new Set(types)].join(' or ')}.`];
  }
  const leads = rightType.map((branch) => missingKey(branch, value) as string);
  const stray = Object.keys(value).find((key) => rightType.every((branch) => unknownIn(branch, key)));
  if (stray !== undefined) return [[...path, stray], `Unknown key "${stray}". ${suggest(stray, leads)}`];
  return [path, `Expected ${leads.length > 1 ? 'one of the keys' : 'the key'} ${leads.join(', ')}.`];
}

function explain(issues: Issue[], base: Path, root: Json): [Path, string] {
  // A misspelt key also shows as a missing one, and the misspelling is the more useful of the two.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  const path = [...base, ...(issue.path as Path)];
  const value = valueAt(root, ...path);
  const subject = typeof path.at(-1) === 'string' ? `"${path.at(-1)}"` : path.length ? 'This entry' : 'A scenario';
  if (issue.code === 'unrecognized_keys') return [[...path, issue.keys[0] as string], issue.message];
  if (value === undefined) return [path, `The key ${subject} is missing.`];
  switch (issue.code) {
    case 'invalid_union':
      return explainUnion(issue.errors, path, root);
    case 'invalid_type':
      return [path, `${subject} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.`];
    case 'invalid_value':
      return [path, `${subject} cannot be ${JSON.stringify(value)}. ${suggestValue(value, issue.values)}`];
    case 'too_small':
      return [
        path,
        typeof value === 'number' ? `${subject} must be ${issue.minimum} or more.` : `${subject} is empty.`,
      ];
    default:
      return [path, issue.message];
  }
}

export function shapeError(issues: Issue[], document: JsonDocument): InputError {
  const [path, message] = explain(issues, [], document.value);
  return new InputError(message, document.locate(path));
}
