// Finds where a scenario now checks less. It compares what the two versions demand and not how they are written, so
// splitting one expectation into two is nothing, and `"targets": ["openai:*"]` on one that had none is a weakening.
import type { Finding } from '../check/rules/finding';
import type { Weakening } from '../check/rules/gate-weakened';
import { isUngated } from '../check/rules/gates';
import { subjectOf } from '../check/rules/subject';
import {
  type Action,
  type Capability,
  findStep,
  type Scenario,
  type Step,
  scenarioFor,
  startsOf,
} from '../scenario/scenario';
import type { Allowance, Expectation } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import type { Place } from '../support/input-error';
import { listed, matchesGlob } from '../support/text';

/** One version of a scenario, with what its runs showed. */
export interface Gate {
  scenario: Scenario;
  sentTools: Set<string>;
  /** Of its runs, and of the targets that it lists. */
  labels: string[];
}

export function weakening(cause: Weakening, subject: string, message: string, location: Place): Finding {
  const fix = 'If that is meant, say why in the review.';
  return {
    rule: 'gate-weakened',
    cause,
    severity: 'warning',
    subject,
    count: 1,
    request: null,
    pointer: '',
    message,
    fix,
    location,
  };
}

/** The tools that a name or glob is still about. One that is no longer sent is gone, and needs no check. */
function toolsMeant(pattern: string, before: Gate, after: Gate): string[] {
  const sentIn = ({ sentTools }: Gate): string[] => [...sentTools].filter((name) => matchesGlob(name, pattern));
  const now = sentIn(after);
  return now.length || sentIn(before).length ? now : [pattern];
}

/** Both versions of the main agent, and of each script. */
function agentsOf(before: Scenario, after: Scenario): [old: Scenario, fresh: Scenario][] {
  const scripts = [undefined, ...before.scripts.map(({ name }) => name)];
  return scripts.map((script) => [scenarioFor(before, script), scenarioFor(after, script)]);
}

const actionsIn = (steps: Step[]): Action[] => steps.flatMap((step) => (step.kind === 'model' ? step.actions : []));

function ungatedTools(before: Gate, after: Gate): Finding[] {
  return agentsOf(before.scenario, after.scenario).flatMap(([old, fresh]) => {
    // These are exempt from a capability's glob, which shows even where no request does.
    const own = [...fresh.tools, fresh.loader, fresh.searchTool].map(({ name }) => name);
    const gated = fresh.capabilities.flatMap(({ tools }) => tools.map(({ name }) => name));
    const isGated = (name: string): boolean => !isUngated(fresh, name) && gated.some((it) => matchesGlob(name, it));
    return old.capabilities.flatMap(({ id, tools }) => {
      const meant = tools.flatMap(({ name }) => [
        ...toolsMeant(name, before, after),
        ...own.filter((it) => matchesGlob(it, name)),
      ]);
      const names = [...new Set(meant)].filter((name) => !isUngated(old, name) && !isGated(name));
      const message = `${id} no longer gates ${listed(names)}.`;
      const path = fresh.tools.find(({ name }) => name === names[0])?.path ?? ['capabilities'];
      return names.length ? weakening('tool-ungated', subjectOf(names), message, fresh.locate(path)) : [];
    });
  });
}

/** Only a load shows that the tools become callable, and what that does to the cache. */
function untestedReveals(old: Scenario, fresh: Scenario): Finding[] {
  const loads = ({ steps }: Scenario, { id }: Capability): boolean =>
    actionsIn(steps).some((action) => action.kind === 'load' && action.id === id);
  return fresh.capabilities.flatMap((capability, index) => {
    const { id, tools, reveal } = capability;
    const earlier = old.capabilities.filter((it) =>
      it.tools.some(({ name }) => tools.some((tool) => tool.name === name)),
    );
    const lost = (message: string): Finding =>
      weakening('expectation-removed', `load ${id}`, message, fresh.locate(['capabilities', index]));
    if (earlier.some((it) => loads(old, it)) && !loads(fresh, capability))
      return lost(`No step loads ${id} any more, so nothing checks how its tools are revealed.`);
    if (reveal === 'search' && earlier.some((it) => it.reveal !== 'search'))
      return lost(`The tools of ${id} no longer have to be callable once it loads.`);
    return [];
  });
}

function lostCommand(before: Scenario, after: Scenario): Finding[] {
  if (!before.command || after.command) return [];
  const message = `${after.source} has lost its command, so run skips it in a folder.`;
  return [weakening('target-removed', 'command', message, { file: after.source })];
}

function fewerStarts(before: Scenario, after: Scenario): Finding[] {
  // A first script is no weakening, though a scenario with none is started twice.
  const isRepeatWritten = (before.repeat ?? after.repeat) !== undefined;
  if (!isRepeatWritten || startsOf(before) === 1 || startsOf(after) > 1) return [];
  const message = 'The command is now started only once, so what differs between two starts goes unseen.';
  return [weakening('expectation-removed', 'repeat', message, after.locate(['repeat']))];
}

/** One thing that an expectation demands, such as `declared.channel` being `tools`. */
interface Demand {
  key: string;
  value: unknown;
}

function demandsOf({ targets, tool, ...parts }: Expectation): Demand[] {
  return Object.entries(parts).flatMap(([key, value]: [string, unknown]): Demand[] => {
    if (Array.isArray(value)) return value.map((element) => ({ key, value: element }));
    if (typeof value !== 'object' || value === null) return value === undefined ? [] : [{ key, value }];
    const details = Object.entries(value).map(([name, detail]) => ({ key: `${key}.${name}`, value: detail }));
    return [{ key, value: 'somewhere' }, ...details];
  });
}

const isAboutTool = ({ key }: Demand): boolean => /^(never_in|declared|available)/.test(key);

/** A step keeps its meaning when another is put in before it, or when it gets a name. */
function isSameStep(old: unknown, fresh: unknown, before: Scenario, after: Scenario): boolean {
  const labelIn = (scenario: Scenario, step: unknown): unknown => findStep(scenario, step as string)?.label ?? step;
  return old === fresh || labelIn(before, old) === labelIn(after, fresh);
}

function implies(fresh: Demand, old: Demand, before: Scenario, after: Scenario): boolean {
  if (fresh.key !== old.key) return false;
  if (old.key.endsWith('.step')) return isSameStep(old.value, fresh.value, before, after);
  if (old.key.startsWith('max_')) return Number(fresh.value) <= Number(old.value);
  if (old.key.startsWith('min_')) return Number(fresh.value) >= Number(old.value);
  return fresh.value === old.value;
}

function removedExpectations(before: Gate, after: Gate): Finding[] {
  const current = after.scenario.expect.map((it) => ({ ...it, demands: demandsOf(it) }));
  const isKept = (demand: Demand, label: string, name: string | undefined): boolean =>
    current.some(
      ({ targets, tool = '', demands }) =>
        coversTarget(targets, label) &&
        (name === undefined || matchesGlob(name, tool)) &&
        demands.some((it) => implies(it, demand, before.scenario, after.scenario)),
    );
  return before.scenario.expect.flatMap((expectation) => {
    const { targets, tool = '' } = expectation;
    // With no run and no list of targets to go by, the globs stand for whatever they match.
    const labels = after.labels.length ? after.labels.filter((it) => coversTarget(targets, it)) : (targets ?? ['*']);
    const tools = toolsMeant(tool, before, after);
    const lostOn = (label: string): Demand[] =>
      demandsOf(expectation).filter(
        (it) => !(isAboutTool(it) ? tools : [undefined]).every((name) => isKept(it, label, name)),
      );
    const affected = labels.filter((label) => lostOn(label).length);
    if (!affected.length) return [];
    const keys = [...new Set(affected.flatMap(lostOn).map(({ key }) => key.split('.')[0] as string))];
    const what = `${listed(keys)}${tool && ` for ${tool}`}`;
    const message = `The expectation of ${what} is gone or changed${affected[0] === '*' ? '' : ` on ${listed(affected)}`}.`;
    return weakening('expectation-removed', what, message, after.scenario.locate(['expect']));
  });
}

/** Each call that has an `expect_result`, with that text. */
function expectedResults({ steps, scripts }: Scenario): { name: string; text: string }[] {
  return actionsIn([...steps, ...scripts.flatMap((script) => script.steps)]).flatMap((it) =>
    it.kind === 'call' && it.expectResult ? { name: it.name, text: it.expectResult } : [],
  );
}

function removedResults(before: Scenario, after: Scenario): Finding[] {
  const kept = expectedResults(after);
  const lost = expectedResults(before).filter(
    (old) => !kept.some(({ name, text }) => name === old.name && text.includes(old.text)),
  );
  return [...new Set(lost.map(({ name }) => name))].map((name) =>
    weakening(
      'expectation-removed',
      name,
      `The expected result of ${name} is gone or changed.`,
      after.locate(['steps']),
    ),
  );
}

function addedAllows(before: Scenario, after: Scenario): Finding[] {
  const covers = (old: Allowance, fresh: Allowance): boolean =>
    old.rule === fresh.rule &&
    (old.cause === undefined || old.cause === fresh.cause) &&
    (old.step === undefined || (fresh.step !== undefined && isSameStep(old.step, fresh.step, before, after))) &&
    (old.source === undefined || matchesGlob(fresh.source ?? '*', old.source));
  return after.allow.flatMap((fresh, index) => {
    const isOld = (glob: string): boolean =>
      before.allow.some((old) => covers(old, fresh) && coversTarget(old.targets, glob));
    if ((fresh.targets ?? ['*']).every(isOld)) return [];
    const what = fresh.cause ? `${fresh.rule} (${fresh.cause})` : fresh.rule;
    return weakening(
      'allow-added',
      what,
      `An allow for ${what} is new, or covers more.`,
      after.locate(['allow', index]),
    );
  });
}

function addedMasks(before: Scenario, after: Scenario): Finding[] {
  return after.masks.flatMap(({ source }, index) =>
    before.masks.some((old) => old.source === source)
      ? []
      : weakening('allow-added', 'mask', 'A snapshot mask is new.', after.locate(['snapshot', 'mask', index])),
  );
}

const RATES = ['input', 'cache_read', 'cache_write'] as const;

/** A budget in dollars is met as easily by lowering a price as by raising the budget. */
function loweredPrices(before: Scenario, after: Scenario): Finding[] {
  const hasBudget = ({ expect }: Scenario): boolean => expect.some((it) => it.max_usd_per_1000 !== undefined);
  if (!hasBudget(before) || !hasBudget(after)) return [];
  return Object.entries(after.prices).flatMap(([model, price]) => {
    const old = before.prices[model];
    const isKept = old && RATES.every((rate) => (price[rate] ?? price.input) >= (old[rate] ?? old.input));
    const message = `The price of ${model} is new or lower, and a budget in dollars rests on it.`;
    return isKept
      ? []
      : weakening('expectation-removed', `price of ${model}`, message, after.locate(['prices', model]));
  });
}

export function weakenings(before: Gate, after: Gate): Finding[] {
  return [
    ...ungatedTools(before, after),
    ...agentsOf(before.scenario, after.scenario).flatMap(([old, fresh]) => untestedReveals(old, fresh)),
    ...lostCommand(before.scenario, after.scenario),
    ...fewerStarts(before.scenario, after.scenario),
    ...removedExpectations(before, after),
    ...removedResults(before.scenario, after.scenario),
    ...loweredPrices(before.scenario, after.scenario),
    ...addedAllows(before.scenario, after.scenario),
    ...addedMasks(before.scenario, after.scenario),
  ];
}
