// A scenario on its way to being written.
import type { Json, JsonObject } from '../json/value';
import { stringify } from '../json/value';

export interface ScenarioDraft {
  /** Every member but the steps. */
  head: JsonObject;
  steps: JsonObject[];
  /** Written as comments, for an agent that could not play them yet. */
  laterSteps?: JsonObject[];
}

export const EXAMPLE_TARGETS = ['openai:gpt-5.6', 'anthropic:claude-opus-5-5'];
export const FIRST_TURN: JsonObject = { user: 'Replace this with something that a user would ask.' };
export const CLOSING: JsonObject = { say: 'Done.' };
/** Some breaks show only once the history has been saved and loaded again. */
export const SECOND_TURN: JsonObject[] = [
  { user: 'Thanks. Is there anything else I should know?' },
  { say: 'No, that is all.' },
];

function list(lines: string[], margin: string): string {
  return `[\n${lines.map((line) => `${margin}  ${line}`).join('\n')}\n${margin}]`;
}

const separated = (texts: string[]): string[] => texts.map((text, i) => (i < texts.length - 1 ? `${text},` : text));

/** One line for each tool and step, so that the file is short and its diffs are too. */
function layOut(key: string, value: Json, margin: string): string {
  if (!Array.isArray(value) || typeof value[0] !== 'object') return stringify(value);
  const write =
    key === 'capabilities' || key === 'scripts'
      ? (it: Json): string => objectText(it as JsonObject, `${margin}  `)
      : stringify;
  return list(separated(value.map(write)), margin);
}

function objectText(object: JsonObject, margin: string, last: string[] = []): string {
  const members = Object.entries(object).flatMap(([key, value]) =>
    value === undefined ? [] : `"${key}": ${layOut(key, value, `${margin}  `)}`,
  );
  return `{\n${[...members, ...last].map((member) => `${margin}  ${member}`).join(',\n')}\n${margin}}`;
}

export function scenarioText({ head, steps, laterSteps = [] }: ScenarioDraft): string {
  const lines = separated([...steps, ...laterSteps].map(stringify)).map((line, i) =>
    i < steps.length ? line : `// ${line}`,
  );
  if (laterSteps.length)
    lines.splice(
      steps.length,
      0,
      '// Some breaks show only in a second user turn. Have the agent take one, and uncomment these. Calls run for real.',
    );
  return `${objectText(head, '', [`"steps": ${list(lines, '  ')}`])}\n`;
}
