import type { Capability, Scenario } from '../../scenario/scenario';
import { capabilityOf } from '../../scenario/script';
import { ensure } from '../../support/collections';
import { escapeRegExp, listed } from '../../support/text';
import { type Block, type Item, type ToolEvent, textIn } from '../../wire/block';
import type { Section } from '../../wire/section';
import { excerpt } from '../compare/block-change';
import { pointerOf } from '../tools/tool-access';
import type { Draft } from './finding';
import { capabilitiesOf, gatedNames, hasServerSearch, isUngated, lockedCapabilities } from './gates';
import type { RequestContext, Rule } from './rule';
import { subjectOf } from './subject';

type Cause = 'deferred-entry' | 'held-back' | 'mentioned';

interface Mention {
  name: string;
  capability: Capability;
  quote: string;
}

/** In a JSON result a line break ends in a letter, which is no part of the word after it. */
const WORD_START = String.raw`(?<![\w-](?<!\\[nrt]))`;

/** A name that is an ordinary word, such as `refund`, counts only in quotes. */
function namePattern(name: string): string {
  const source = name.split('*').map(escapeRegExp).join('[\\w-]{0,128}');
  return /^[A-Za-z]?[a-z*]*$/.test(name) ? `(?<=["'\`])${source}(?=["'\`])` : `${WORD_START}${source}(?![\\w-])`;
}

const finders = new WeakMap<Scenario, (block: Block) => Mention[]>();

function mentionFinder(scenario: Scenario): (block: Block) => Mention[] {
  const pattern = new RegExp(scenario.capabilities.flatMap(gatedNames).map(namePattern).join('|') || '(?!)', 'g');
  // Most blocks name no tool, and their bytes show that without being parsed again.
  const stems = new RegExp(
    scenario.capabilities
      .flatMap(gatedNames)
      .map((name) => escapeRegExp(name.split(/[^\w-]/)[0] ?? ''))
      .join('|'),
  );
  const mayNameOne = new WeakMap<Item, boolean>();
  return (block) => {
    if (!ensure(mayNameOne, block.item, () => stems.test(block.item.piece.bytes.toString('latin1')))) return [];
    const text = textIn(block);
    return [...text.matchAll(pattern)].flatMap(({ 0: name, index }) => {
      const capability = isUngated(scenario, name) ? undefined : capabilityOf(scenario, name);
      return capability ? { name, capability, quote: excerpt(text, index) } : [];
    });
  };
}

function mentionsIn(
  section: Section,
  start: number,
  { scenario, view, isNew }: RequestContext & { scenario: Scenario },
): Draft<Cause>[] {
  const find = finders.get(scenario) ?? mentionFinder(scenario);
  finders.set(scenario, find);
  const drafts: Draft<Cause>[] = [];
  for (let index = start; index < section.blocks.length; index++) {
    const block = section.blocks[index] as Block;
    const isResult = block.kind === 'result' && !block.events;
    if (!isResult && !(block.kind === 'text' && block.role === 'system')) continue;
    // Telling the model that a tool it has just called is unavailable gives nothing away.
    const isEcho = (name: string): boolean =>
      section.blocks.some((other) => other.kind === 'call' && other.name === name);
    const fresh = find(block).filter(
      ({ name, capability }) =>
        !view.everLoaded.has(capability.id) &&
        view.access.get(name)?.state !== 'callable' &&
        !isEcho(name) &&
        isNew(`named ${name}`),
    );
    if (!fresh[0]) continue;
    drafts.push({
      cause: 'mentioned',
      severity: 'warning',
      subject: subjectOf(fresh.map(({ name }) => name)),
      pointer: section.pointer(index),
      message: `Before ${fresh[0].capability.id} loads, ${isResult ? 'a tool result' : 'system text'} names ${listed(fresh.map(({ name }) => name))}.`,
      after: fresh[0].quote,
      fix: "Name the capability there, and its tools only in the capability's own instructions.",
    });
  }
  return drafts;
}

function visibleEntries(context: RequestContext): Draft<Cause>[] {
  const showsDeferred = (event: ToolEvent): boolean =>
    Boolean(event.summarised || context.request.prompt.showsDeferredNames) && !hasServerSearch(context);
  return lockedCapabilities(context).flatMap(([{ id }, offered]): Draft<Cause> | [] => {
    const visible = offered.filter(([name, { state, declared }]) => {
      // Of a namespace, the model sees only the group's own name.
      const readable = declared.event.deferred ? showsDeferred(declared.event) && !declared.event.group : true;
      return state !== 'callable' && readable && context.isNew(`named ${name}`);
    });
    const first = visible[0]?.[1];
    if (!first) return [];
    const deferred = first.declared.event.deferred;
    return {
      cause: deferred ? 'deferred-entry' : 'held-back',
      severity: 'warning',
      subject: subjectOf(visible.map(([name]) => name)),
      pointer: pointerOf(first.declared),
      message: `Before ${id} loads, the model can read the ${deferred ? 'deferred entry' : 'definition'} of ${listed(visible.map(([name]) => name))}.`,
      fix: 'If the name must stay secret, leave the tool out until its capability loads, in a format that can add one in place. Otherwise allow this finding.',
    };
  });
}

function judge(context: RequestContext): Draft<Cause>[] {
  const { scenario, request, pair, firstNew, view, offerChanged } = context;
  if (!scenario || !capabilitiesOf(context).some(({ id }) => !view.everLoaded.has(id))) return [];
  const gated = { ...context, scenario };
  return [
    ...(offerChanged ? visibleEntries(context) : []),
    ...(pair?.earlier.system === request.system ? [] : mentionsIn(request.system, 0, gated)),
    ...(view.obscured ? [] : mentionsIn(request.prompt.history, firstNew, gated)),
  ];
}

export const gatedToolNamed: Rule<Cause> = {
  summary: "The model can read a gated tool's name before its capability loads.",
  explanation: ['It cannot call the tool yet, but it may try to, or tell the user about it. Always a warning.'],
  causes: {
    'deferred-entry':
      "OpenAI shows the model a deferred function's name and description, and Gemini its short_description.",
    'held-back': 'The tool is declared, and only tool_choice or a removal holds it back.',
    mentioned: 'System text or a tool result names it.',
  },
  judge,
};
