// Runs a format's table of 400 rules, judging each distinct tool and message once.

import { asObject, type JsonObject } from '../../json/value';
import type { Block, Item } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import type { RefusalCause } from './refusal-causes';

/** A reason for the provider to answer 400. */
export interface Problem {
  cause: RefusalCause;
  subject: string;
  pointer: string;
  message: string;
  fix: string;
  certain: boolean;
  /** Equal in later requests that merely carry the problem along. */
  identity: string;
}

export interface Hit {
  /** From what was checked: the body, or one tool or message. */
  pointer: string;
  message: string;
  /** Overrides the check's own cause. */
  cause?: RefusalCause;
  /** The tool or field at fault, never a call id. By default the tool that was checked, or the pointer's last key. */
  subject?: string;
  uncertain?: boolean;
  /** What stays the same when the place moves. Defaults to the message. */
  identity?: string;
}

type Hits = Hit | Hit[] | undefined | false;

export interface Check<Checked> {
  cause: RefusalCause;
  fix: string;
  /** In a request, history before `from` was found as it is in the request before, so a check may skip it. */
  find(checked: Checked, from: number): Hits;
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

function run<Checked>(checks: Check<Checked>[], checked: Checked, from: number, found: Found[]): Found[] {
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i] as Check<Checked>;
    const hits = check.find(checked, from);
    if (!hits) continue;
    if (!Array.isArray(hits)) found.push([check, hits]);
    else if (hits.length) for (const hit of hits) found.push([check, hit]);
  }
  return found;
}

const judged = new WeakMap<Item | Section, Found[]>();

function once(key: Item | Section, judge: () => Found[]): Found[] {
  const found = judged.get(key) ?? judge();
  judged.set(key, found);
  return found;
}

function runOnItems(checks: Check<JsonObject>[], section: Section, firstBlock: number, found: Found[]): Found[] {
  for (let index = firstBlock; checks.length && index < section.blocks.length; index++) {
    const { item, key, index: place } = section.blocks[index] as Block;
    if (place && index > firstBlock) continue;
    const judge = (): Found[] => run(checks, asObject(item.piece.value), 0, []);
    // Most pieces are judged only in the request that brings them, which needs no record.
    const hits = item.piece.parsed === undefined ? once(item, judge) : judge();
    if (hits.length)
      for (const [check, hit] of hits)
        found.push([
          check,
          {
            subject: item.blocks[0]?.kind === 'tool' ? item.blocks[0].name : undefined,
            ...hit,
            identity: key + hit.pointer,
            pointer: section.pointer(index, hit.pointer),
          },
        ]);
  }
  return found;
}

function lastKeyOf(pointer: string): string {
  return pointer.split('/').findLast((key) => !/^\d*$/.test(key)) ?? 'request';
}

/** History blocks before `firstNew` were judged with an earlier request. Whole turns before `from` are unchanged. */
export function findProblems(checks: Checks, prompt: Prompt, firstNew: number, from: number): Problem[] {
  const { tools, history } = prompt;
  const found = once(tools, () => run(checks.toolList, tools, 0, runOnItems(checks.tool, tools, 0, []))).slice();
  runOnItems(checks.message, history, firstNew, found);
  return run(checks.request, prompt, from, found)
    .filter(([check]) => check.applies?.(prompt) ?? true)
    .map(([check, { pointer, message, cause = check.cause, subject, uncertain, identity = message }]) => ({
      cause,
      subject: subject ?? lastKeyOf(pointer),
      pointer,
      message,
      fix: check.fix,
      certain: !uncertain && (check.certain?.(prompt) ?? prompt.firstParty),
      identity: `${cause} ${identity}`,
    }));
}
