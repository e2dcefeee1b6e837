// Runs a format's table of 400 rules, judging each distinct tool and message once.
import type { Block, Item } from '../../wire/block';
import { asObject, type JsonObject } from '../../wire/json';
import type { Problem, Prompt } from '../../wire/prompt';
import { pointerIn, type Section } from '../../wire/section';

export interface Hit {
  /** From the subject that was checked: the body, or one tool or message. */
  pointer: string;
  message: string;
  /** Overrides the check's own cause. */
  cause?: string;
  uncertain?: boolean;
  /** What stays the same when the place moves. Defaults to the message. */
  identity?: string;
}

type Hits = Hit | Hit[] | undefined | false;

export interface Check<Subject> {
  cause: string;
  fix: string;
  find(subject: Subject): Hits;
  /** Whether the rule is known for this host and model. If not, it warns. By default, on the vendor's own service. */
  certain?(prompt: Prompt): boolean;
  applies?(prompt: Prompt): boolean;
}

/** A change to what the model read in the request before. */
export interface Edit {
  /** The first history block that now has something else before it, or is itself changed. */
  firstBlock: number;
  /** What stood there, if the edit is in the history. */
  replaced?: Block;
}

export interface Checks {
  tool: Check<JsonObject>[];
  toolList: Check<Section>[];
  message: Check<JsonObject>[];
  request: Check<Prompt>[];
  afterEdit?(prompt: Prompt, edit: Edit): Problem | undefined;
}

export const always = (): boolean => true;
export const never = (): boolean => false;

type Found = [check: Omit<Check<never>, 'find'>, hit: Hit];

function run<Subject>(checks: Check<Subject>[], subject: Subject): Found[] {
  const found: Found[] = [];
  for (const check of checks) {
    const hits = check.find(subject);
    if (Array.isArray(hits)) for (const hit of hits) found.push([check, hit]);
    else if (hits) found.push([check, hits]);
  }
  return found;
}

const judged = new WeakMap<Item | Section, Found[]>();

function once(key: Item | Section, judge: () => Found[]): Found[] {
  const found = judged.get(key) ?? judge();
  judged.set(key, found);
  return found;
}

function runOnItems(checks: Check<JsonObject>[], section: Section, firstBlock: number): Found[] {
  const found: Found[] = [];
  let remaining = section.blocks.length - firstBlock;
  for (const stretch of checks.length ? section.stretches.toReversed() : []) {
    for (let position = stretch.items.length - 1; position >= 0 && remaining > 0; position--) {
      const item = stretch.items[position] as Item;
      remaining -= item.blocks.length;
      for (const [check, hit] of once(item, () => run(checks, asObject(item.piece.value))).toReversed()) {
        const identity = `${item.blocks[0]?.key}${hit.pointer}`;
        found.push([check, { ...hit, identity, pointer: pointerIn(stretch, position) + hit.pointer }]);
      }
    }
  }
  return found.reverse();
}

/** History blocks before `firstNew` were judged with an earlier request. */
export function findProblems(checks: Checks, prompt: Prompt, firstNew: number): Problem[] {
  const { tools, history } = prompt;
  const found = [
    ...once(tools, () => [...runOnItems(checks.tool, tools, 0), ...run(checks.toolList, tools)]),
    ...runOnItems(checks.message, history, firstNew),
    ...run(checks.request, prompt),
  ];
  return found
    .filter(([check]) => check.applies?.(prompt) ?? true)
    .map(([check, { pointer, message, cause = check.cause, uncertain, identity = message }]) => ({
      cause,
      pointer,
      message,
      fix: check.fix,
      certain: !uncertain && (check.certain?.(prompt) ?? prompt.firstParty),
      identity: `${cause} ${identity}`,
    }));
}
