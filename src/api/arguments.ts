// JavaScript callers have no compiler to refuse what the command line would.
import { InputError } from '../support/input-error';

const EXAMPLES = { targets: "['openai:gpt-5.6']", command: "['node', 'agent.js']", outputs: "['report.json']" };

export function checkArguments(given: Partial<Record<keyof typeof EXAMPLES | 'failOn', unknown>>): void {
  const { failOn } = given;
  if (failOn !== undefined && failOn !== 'error' && failOn !== 'warning')
    throw new InputError(`failOn must be 'error' or 'warning', not ${JSON.stringify(failOn)}.`);
  for (const [name, example] of Object.entries(EXAMPLES)) {
    const value = given[name as keyof typeof EXAMPLES] ?? [];
    if (!Array.isArray(value) || value.some((it) => typeof it !== 'string'))
      throw new InputError(`${name} must be a list of strings, such as ${example}.`);
  }
}
