// 400 rules that look only at a request's top level. Most come of code that was written for another format.

import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Check } from './checks';

/** A gateway, or a library before it sends, may drop or translate what the vendor would refuse. */
export const sentToVendor = ({ firstParty, url, host }: PromptFrame): boolean =>
  firstParty && url !== undefined && host.address !== undefined;

/** `fields` has the fields of other formats that this one refuses as unknown, each with its own name for it, if any. */
export function foreignFields(fields: Record<string, string | null>): Check<PromptFrame> {
  const replacements = new Map(Object.entries(fields));
  return {
    cause: 'unknown-field',
    fix: 'Leave it out.',
    find(prompt) {
      const { keys, fields: sent } = prompt.body;
      const key = keys.find((it) => replacements.has(it) && sent[it] != null);
      if (key === undefined || !sentToVendor(prompt)) return undefined;
      const replacement = replacements.get(key);
      return {
        pointer: `/${key}`,
        message: `This format has no field ${key}.`,
        terms: replacement ? { cause: 'unknown-field', fix: `Use ${replacement} in its place.` } : undefined,
      };
    },
  };
}

export function emptyHistory(key: string): Check<Prompt> {
  return {
    cause: 'empty-content',
    fix: 'Send at least one user message.',
    applies: sentToVendor,
    find({ body, held }) {
      const history = body.prompt.get(key);
      return Array.isArray(history) && !history.length && !held && { pointer: `/${key}`, message: `${key} is empty.` };
    },
  };
}

/** `effortOf` reads the setting that `pointer` leads to. */
export function refusedEffort(pointer: string, effortOf: (prompt: PromptFrame) => unknown): Check<PromptFrame> {
  return {
    cause: 'unsupported-on-model',
    fix: 'Leave the effort out, or choose one that the model has.',
    applies: ({ firstParty }) => firstParty,
    find(prompt) {
      const effort = prompt.facts.refusedEfforts.find((it) => it === effortOf(prompt));
      return effort !== undefined && { pointer, message: `${prompt.model} does not take the effort "${effort}".` };
    },
  };
}
