// Runs a format's table of 400 rules, judging each distinct tool and message once.

import { asArray, asObject, type JsonObject } from '../../json/value';
import { ensure } from '../../support/collections';
import type { Block, Item, ToolDefinition } from '../../wire/block';
import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { definitionsIn } from '../../wire/tool-definition';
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
  /** Found by a check that skips history which it has seen before. */
  ofHistory?: boolean;
}

export interface Hit {
  /** From what was checked: the body, or one tool or message. */
  pointer: string;
  message: string;
  /** Overrides the check's own cause. */
  cause?: RefusalCause;
  /** The tool or field at fault, never a call id. By default the tool that was checked, or the pointer's last key. */
  subject?: string;
  /** Replaces all of the check's terms, for a check that tries several rules in one pass. */
  terms?: Terms;
  uncertain?: boolean;
  /** What stays the same when the place moves. Defaults to the message. */
  identity?: string;
}

type Hits = Hit | Hit[] | undefined | false;

/** What a rule says about each of its hits, and where it holds. */
export interface Terms {
  cause: RefusalCause;
  fix: string;
  /** Whether the rule is known for this host and model. If not, it warns. By default, on the vendor's own service. */
  certain?(prompt: Prompt): boolean;
  applies?(prompt: Prompt): boolean;
}

export interface Check<Checked> extends Terms {
  /** In a request, history before `from` was found as it is in the request before, so a check may skip it. */
  find(checked: Checked, from: number): Hits;
}

/** A change to what the model read in the request before. */
export interface Edit {
  /** The first history block that now has something else before it, or is itself changed. */
  firstBlock: number;
  /** What stood there, if the edit is in the history. */
  replaced?: Block;
}

export interface Checks {
  /** For each entry of the tool list. */
  tool: Check<JsonObject>[];
  /** For each tool, in the list or added in the history. Pointers start at the entry or message that holds it. */
  definition?: Check<ToolDefinition>[];
  toolList: Check<Section>[];
  message: Check<JsonObject>[];
  /** For the settings, with the tools and system text. Only `applies` and `certain` may look at the history. */
  frame: Check<PromptFrame>[];
  request: Check<Prompt>[];
  afterEdit?(prompt: Prompt, edit: Edit): Problem | undefined;
}

export const always = (): boolean => true;
export const atVendor = ({ firstParty }: Prompt): boolean => firstParty;
export const never = (): boolean => false;

/** A request with more faults of one kind is refused all the same, and each pointer takes a walk to find. */
const MOST_HITS = 100;

/** Gathers hits on the blocks of a section. */
export class BlockHits {
  readonly hits: Hit[] = [];

  constructor(private readonly section: Section) {}

  add(index: number, message: string, details?: Partial<Hit>): void {
    const { hits, section } = this;
    if (hits.length < MOST_HITS)
      hits.push({ pointer: section.pointer(index), message, subject: section.blocks[index]?.name, ...details });
  }
}

/** Makes a `find` for a message out of a test of each element of its list under `key`. */
export function eachElement(
  key: string,
  describe: (element: JsonObject, message: JsonObject, index: number) => string | false | undefined,
): (message: JsonObject) => Hit[] | undefined {
  return (message) => {
    const elements = asArray(message[key]);
    let hits: Hit[] | undefined;
    for (let index = 0; index < elements.length && hits?.length !== MOST_HITS; index++) {
      const fault = describe(asObject(elements[index]), message, index);
      if (!fault) continue;
      hits ??= [];
      hits.push({ pointer: `/${key}/${index}`, message: fault });
    }
    return hits;
  };
}

type Found = [terms: Terms, hit: Hit];

function run<Checked>(checks: Check<Checked>[], checked: Checked, from: number, found: Found[]): Found[] {
  for (let i = 0; i < checks.length; i++) {
    const check = checks[i] as Check<Checked>;
    const hits = check.find(checked, from);
    if (!hits) continue;
    if (!Array.isArray(hits)) found.push([hits.terms ?? check, hits]);
    else for (const hit of hits) found.push([hit.terms ?? check, hit]);
  }
  return found;
}

const judged = new WeakMap<Item | Section | Prompt, Found[]>();

const once = (key: Item | Section | Prompt, judge: () => Found[]): Found[] => ensure(judged, key, judge);

function judgeItem(item: Item, checks: Check<JsonObject>[], definitionChecks: Check<ToolDefinition>[]): Found[] {
  const found = checks.length ? run(checks, asObject(item.piece.value), 0, []) : [];
  const first = item.blocks[0];
  if (found.length && first?.kind === 'tool') for (const [, hit] of found) hit.subject ??= first.name;
  for (let index = 0; index < item.blocks.length; index++) {
    const block = item.blocks[index] as Block;
    if (!block.events) continue;
    for (const definition of definitionsIn(block))
      for (const [terms, hit] of run(definitionChecks, definition, 0, []))
        found.push([terms, { subject: definition.name, ...hit }]);
  }
  return found;
}

function runOnItems(section: Section, firstBlock: number, judge: (item: Item) => Found[], found: Found[]): Found[] {
  for (let index = firstBlock; index < section.blocks.length; index++) {
    const { item, key, kind, index: place } = section.blocks[index] as Block;
    if (place && index > firstBlock) continue;
    // Most messages are judged only in the request that brings them, which needs no record.
    const hits = kind === 'tool' || item.piece.parsed === undefined ? once(item, () => judge(item)) : judge(item);
    if (!hits.length) continue;
    const itemPointer = section.pointer(index, '');
    for (const [terms, hit] of hits) {
      // A tool's fault stays the same when the tool moves.
      const identity = kind === 'tool' ? hit.message : key + hit.pointer + hit.message;
      found.push([terms, { ...hit, identity, pointer: itemPointer + hit.pointer }]);
    }
  }
  return found;
}

function lastKeyOf(pointer: string): string {
  return pointer.split('/').findLast((key) => !/^\d*$/.test(key)) ?? 'request';
}

function problemsAmong(found: Found[], prompt: Prompt, ofHistory: boolean): Problem[] {
  if (!found.length) return [];
  return found
    .filter(([check]) => check.applies?.(prompt) ?? true)
    .map(([check, { pointer, message, cause = check.cause, subject, uncertain, identity = message }]) => ({
      cause,
      subject: subject ?? lastKeyOf(pointer),
      pointer,
      message,
      fix: check.fix,
      certain: !uncertain && (check.certain?.(prompt) ?? prompt.firstParty),
      identity: `${cause} ${identity}`,
      ofHistory,
    }));
}

/** History blocks before `firstNew` were judged with an earlier request. Whole turns before `from` are unchanged. */
export function findProblems(checks: Checks, prompt: Prompt, firstNew: number, from: number): Problem[] {
  const { tools, history } = prompt;
  const { tool, toolList, message, definition = [] } = checks;
  const judgeTools = (): Found[] =>
    run(
      toolList,
      tools,
      0,
      runOnItems(tools, 0, (item) => judgeItem(item, tool, definition), []),
    );
  const judgeFrame = (): Found[] => run(checks.frame, prompt, 0, []);
  const inMessages = runOnItems(history, firstNew, (item) => judgeItem(item, message, definition), []);
  return problemsAmong(once(tools, judgeTools), prompt, false).concat(
    problemsAmong(run(checks.request, prompt, from, inMessages), prompt, true),
    problemsAmong(prompt.sameFrameAs ? once(prompt.sameFrameAs, judgeFrame) : judgeFrame(), prompt, false),
  );
}
