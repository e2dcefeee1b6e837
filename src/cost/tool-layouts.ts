// A scenario rewritten so that its tools reach the model in another way. The gates stay as they are.
import type { Action, ModelStep, Scenario, Step } from '../scenario/scenario';
import { counted } from '../support/text';
import type { LayoutName } from './report';

export interface ToolLayout {
  layout: LayoutName;
  /** Both are absent if the scenario is like this already. */
  scenario?: Scenario;
  change?: string;
}

/** Expectations and allows name steps by their positions, which have moved. */
function rewritten(scenario: Scenario, searchable: boolean, steps: Step[]): Scenario {
  return {
    ...scenario,
    tools: scenario.tools.map((tool) => (tool.native ? tool : { ...tool, searchable })),
    steps: steps.map((step, index) => ({ ...step, position: index + 1 })),
    expect: [],
    allow: [],
  };
}

function withoutSearches(step: Step): Step[] {
  if (step.kind !== 'model' || !step.actions.length) return [step];
  const actions = step.actions
    .filter(({ kind }) => kind !== 'search')
    .map((action) => (action.kind === 'call' ? { ...action, reveals: [] } : action));
  return actions.length ? [{ ...step, actions }] : [];
}

function eager(scenario: Scenario): ToolLayout {
  const { length } = scenario.tools.filter(({ searchable }) => searchable);
  if (!length) return { layout: 'eager' };
  return {
    layout: 'eager',
    scenario: rewritten(scenario, false, scenario.steps.flatMap(withoutSearches)),
    change: `Remove "defer_loading" from ${counted(length, 'tool')}, and drop the search.`,
  };
}

/** It takes over the step's thinking too, since a response that thinks must open with that. */
function searchBefore({ position, thinking, actions }: ModelStep, finds: string[]): ModelStep {
  const search: Action = { kind: 'search', query: finds.join(' '), finds, path: (actions[0] as Action).path };
  return { kind: 'model', position, label: 'search', thinking, actions: [search] };
}

function withSearches({ steps, tools }: Scenario): Step[] {
  const ungated = new Set(tools.map(({ name }) => name));
  const found = new Set<string>();
  return steps.flatMap((step): Step[] => {
    if (step.kind === 'compact') found.clear();
    if (step.kind !== 'model') return [step];
    const called = step.actions.flatMap((action) => (action.kind === 'call' ? action.name : []));
    const hidden = [...new Set(called)].filter((name) => ungated.has(name) && !found.has(name));
    const revealed = step.actions.flatMap((it) =>
      it.kind === 'search' ? it.finds : it.kind === 'call' ? it.reveals : [],
    );
    for (const name of [...hidden, ...revealed]) found.add(name);
    return hidden.length ? [searchBefore(step, hidden), step] : [step];
  });
}

function searchable(scenario: Scenario): ToolLayout {
  const { length } = scenario.tools.filter((tool) => !tool.searchable && !tool.native);
  if (!length) return { layout: 'searchable' };
  return {
    layout: 'searchable',
    scenario: rewritten(scenario, true, withSearches(scenario)),
    change: `Set "defer_loading": true on ${counted(length, 'tool')} that every request now carries.`,
  };
}

export function toolLayouts(scenario: Scenario): ToolLayout[] {
  return [eager(scenario), searchable(scenario)];
}
