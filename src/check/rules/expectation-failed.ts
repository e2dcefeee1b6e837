import { findStep, type Scenario } from '../../scenario/scenario';
import type { Expectation } from '../../scenario/schema';
import { coversTarget } from '../../scenario/target';
import { matchesGlob } from '../../support/text';
import type { SearchMode } from '../../wire/search-mode';
import type { Appearance, ToolHistory } from '../tools/timeline';
import type { Budget } from './budgets';
import type { Draft } from './finding';
import type { Rule } from './rule';

type Cause = 'search' | 'never_in' | 'declared' | 'available';

export interface RunFacts {
  label: string;
  search: SearchMode;
  tools: Map<string, ToolHistory>;
  requests: { request: number; step: number | null }[];
  /** The request in which each capability first counted as loaded. */
  loads: Map<string, number>;
}

/** The first request sent once a step was played: null if there is none, undefined if the input cannot say. */
function requestAfter(
  reference: string | number,
  scenario: Scenario,
  { requests, loads }: RunFacts,
): number | null | undefined {
  const step = findStep(scenario, reference);
  const position = step?.position ?? (reference as number);
  if (requests.some((it) => it.step !== null))
    return requests.find((it) => (it.step ?? 0) >= position)?.request ?? null;
  const load = step?.kind === 'model' ? step.actions.find((action) => action.kind === 'load') : undefined;
  return load ? (loads.get(load.id) ?? null) : position === 1 ? requests[0]?.request : undefined;
}

function describe(appearance: Appearance | null): string {
  if (!appearance) return 'never';
  return `in request ${appearance.request}${appearance.step ? ` (step ${appearance.step})` : ''}, through ${appearance.channel}`;
}

function judgeTool(
  name: string,
  history: ToolHistory | undefined,
  expectation: Expectation,
  scenario: Scenario,
  run: RunFacts,
): Draft<Cause>[] {
  const drafts: Draft<Cause>[] = [];
  const fail = (
    cause: Cause,
    at: Appearance | null | undefined,
    message: string,
    severity: Draft['severity'] = 'error',
  ): number =>
    drafts.push({ cause, severity, subject: name, request: at?.request ?? null, pointer: at?.pointer ?? '', message });
  for (const channel of expectation.never_in ?? []) {
    const found = history?.channels.get(channel);
    if (found) fail('never_in', found, `${name} should never be in ${channel}, but it is.`);
  }
  for (const key of ['declared', 'available'] as const) {
    const wanted = expectation[key];
    if (wanted === undefined) continue;
    const found = history?.[key] ?? null;
    const request = wanted?.step === undefined ? found?.request : requestAfter(wanted.step, scenario, run);
    const rightChannel = (wanted?.channel ?? found?.channel) === found?.channel;
    if (wanted && found && rightChannel && request === undefined) {
      fail(key, found, `The recording has no steps, so it cannot show when ${name} is first ${key}.`, 'warning');
    } else if (wanted ? !found || !rightChannel || found.request !== request : found) {
      const when = wanted?.step === undefined ? '' : ` after step ${JSON.stringify(wanted.step)}`;
      const should = wanted
        ? `first be ${key}${when}${wanted.channel ? ` through ${wanted.channel}` : ''}`
        : `never be ${key}`;
      fail(
        key,
        found,
        `${name} should ${should}, but it is ${key} ${describe(found)}.`.replace(`${key} never`, `never ${key}`),
      );
    }
  }
  return drafts;
}

export function judgeExpectations(scenario: Scenario, run: RunFacts): Draft<Cause>[] {
  return scenario.expect.flatMap((expectation, index) => {
    const { targets, search, tool } = expectation;
    if (!coversTarget(targets, run.label)) return [];
    const matching = [...run.tools.keys()].filter((name) => tool && matchesGlob(name, tool));
    const drafts = (tool && !matching.length ? [tool] : matching).flatMap((name) =>
      judgeTool(name, run.tools.get(name), expectation, scenario, run),
    );
    if (search && search !== run.search) {
      drafts.unshift({
        cause: 'search',
        severity: 'error',
        request: null,
        pointer: '',
        message: `Search should be ${search}, but it is ${run.search}.`,
      });
    }
    const fix = 'Restore the behaviour, or update the expectation if the change is meant.';
    return drafts.map((draft) => ({ ...draft, fix, location: scenario.locate(['expect', index]) }));
  });
}

export const expectationFailed: Rule<Cause | Budget> = {
  summary: 'An entry under "expect" does not hold.',
  explanation: [
    'Expectations pin the search mode, and where a tool is first declared and first callable. They name steps, since request numbers differ between targets: a step means the first request sent once it was played.',
    'Budgets go by the figures that the provider reported, and otherwise by predicted ones, so leave some room.',
  ],
  causes: {
    search: 'The search mode is another one.',
    never_in: 'The tool is in a channel that was ruled out.',
    declared: 'The tool is first on the wire somewhere else.',
    available: 'The tool is first callable somewhere else.',
    max_prompt_tokens: 'A request is larger than the budget.',
    min_cached: 'Less of the input is read from the cache than the budget asks.',
    max_usd_per_1000: 'The input of 1,000 conversations costs more than the budget, or has no known price.',
  },
};
