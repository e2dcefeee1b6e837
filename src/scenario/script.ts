// Refuses a script that no model could play.
import { matchesGlob, suggest } from '../support/text';
import { allTools, scenarioError } from './references';
import type { Action, Capability, Path, Scenario, Step } from './scenario';

/** An agent may have tools that the scenario does not list. */
export type ToolOwner = 'scenario' | 'agent';

export function capabilityOf({ capabilities }: Pick<Scenario, 'capabilities'>, tool: string): Capability | undefined {
  return capabilities.find(({ tools }) => tools.some(({ name, native }) => !native && matchesGlob(tool, name)));
}

function checkTurns(scenario: Scenario): void {
  let waitsFor: 'user' | 'model' | 'either' = scenario.script ? 'either' : 'user';
  let previous: Step | undefined;
  let unsent: Step | undefined;
  for (const step of scenario.steps) {
    const fail = (reason: string): Error => scenarioError(scenario, ['steps', step.position - 1], reason);
    if (!previous && !scenario.script && step.kind !== 'user') throw fail('The first step must be {"user": "…"}.');
    if (step.kind === 'user' && waitsFor === 'model') {
      throw fail(`The model has not answered step ${previous?.position}. Add a {"say": "…"} step before this one.`);
    }
    if (step.kind === 'model' && waitsFor === 'user') {
      throw fail(
        `The model ended its turn at step ${previous?.position}. Add a "user" step, or use "text" beside a call.`,
      );
    }
    if (step.kind === 'compact') waitsFor = 'either';
    const reconfigures = step.kind === 'switch' || step.kind === 'update' || step.kind === 'handoff';
    unsent = reconfigures && waitsFor === 'user' ? (unsent ?? step) : undefined;
    if (step.kind !== 'user' && step.kind !== 'model') continue;
    waitsFor = step.kind === 'model' && !step.actions.length ? 'user' : 'model';
    previous = step;
  }
  if (unsent) {
    const reason = `No request follows this ${unsent.kind}, so it would change nothing. Add a "user" step after it.`;
    throw scenarioError(scenario, ['steps', unsent.position - 1], reason);
  }
}

export function checkScript(scenario: Scenario, owner: ToolOwner): void {
  checkTurns(scenario);
  const tools = new Map(allTools(scenario).map((tool) => [tool.name, tool]));
  const ids = scenario.capabilities.map(({ id }) => id);
  const loaded = new Set<string>();
  const found = new Set<string>();
  const fail = (path: Path, reason: string): Error => scenarioError(scenario, path, reason);
  const ungated = new Set(scenario.tools.map(({ name }) => name));
  /** The gates are the first agent's, so they no longer hold once another has taken over. */
  let handedOff = false;
  const gateOf = (name: string): Capability | undefined =>
    handedOff || ungated.has(name) ? undefined : capabilityOf(scenario, name);

  function checkKnown(name: string, path: Path): void {
    if (owner === 'scenario' && !tools.has(name))
      throw fail(path, `No tool "${name}". ${suggest(name, [...tools.keys()])}`);
  }

  function checkFindable(name: string, path: Path): void {
    const gate = gateOf(name);
    if (gate?.reveal === 'search') {
      if (loaded.has(gate.id)) return;
      throw fail(path, `${name} is still gated. Add {"load": "${gate.id}"} before this step.`);
    }
    if (gate) throw fail(path, `${name} is gated, so only a load reveals it. Use {"load": "${gate.id}"}.`);
    checkKnown(name, path);
    if (owner === 'scenario' && !tools.get(name)?.searchable) {
      throw fail(path, `${name} is always on, so there is nothing to reveal. Give it "defer_loading": true.`);
    }
  }

  function checkAction(action: Action): void {
    const path = [...action.path, action.kind];
    if (action.kind === 'load') {
      if (!ids.includes(action.id)) throw fail(path, `No capability "${action.id}". ${suggest(action.id, ids)}`);
    } else if (action.kind === 'search') {
      if (owner === 'scenario' && !scenario.tools.some((tool) => tool.searchable)) {
        throw fail(path, 'There is nothing to search. Give a tool "defer_loading": true.');
      }
      for (const [i, name] of action.finds.entries()) checkFindable(name, [...action.path, 'finds', i]);
    } else {
      const { name } = action;
      const gate = gateOf(name);
      if (name === scenario.loader.name && ids.length) throw fail(path, `Write a call to ${name} as {"load": "<id>"}.`);
      if (owner === 'scenario' && name === scenario.searchTool.name && !tools.has(name))
        throw fail(path, `Write a call to ${name} as {"search": "…", "finds": […]}.`);
      checkKnown(name, path);
      if (tools.get(name)?.native) throw fail(path, `The provider runs ${name} itself, so a step cannot call it.`);
      if (gate && !loaded.has(gate.id))
        throw fail(path, `${name} is still hidden. Add {"load": "${gate.id}"} before this step.`);
      if (owner === 'scenario' && tools.get(name)?.searchable && !found.has(name)) {
        throw fail(path, `${name} is still hidden. Add {"search": "…", "finds": ["${name}"]} before this step.`);
      }
      for (const [i, revealed] of action.reveals.entries()) checkFindable(revealed, [...action.path, 'reveals', i]);
    }
  }

  for (const step of scenario.steps) {
    if (step.kind === 'compact') {
      loaded.clear();
      found.clear();
    }
    if (step.kind === 'handoff') handedOff = true;
    if (step.kind !== 'model') continue;
    step.actions.forEach(checkAction);
    for (const action of step.actions) {
      if (action.kind === 'load') loaded.add(action.id);
      else for (const name of action.kind === 'search' ? action.finds : action.reveals) found.add(name);
    }
  }
}
