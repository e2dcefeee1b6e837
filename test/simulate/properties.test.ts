import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, type Run, type ScenarioFile, simulate } from '../../src/index';
import { profileOf } from '../../src/resolver/profile';
import { parseTarget } from '../../src/scenario/target';
import { folderWith } from '../support/cli';
import { EVERY_TARGET, randomScenario } from '../support/random-scenario';
import { findingsOf } from '../support/scenarios';

// Each run covers every target, so fewer runs go a long way.
const FEWER = { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? 100) / 2) };

const actionsOf = (step: object) => ('parallel' in step ? (step.parallel as object[]) : [step]);

/** What the script alone says of a tool, after `played` steps. */
function isRevealed({ steps = [], capabilities = [] }: ScenarioFile, name: string, played: number) {
  const gate = capabilities.find(({ tools }) => tools?.some((it) => it.name === name));
  const past = steps.slice(0, played);
  return past
    .slice(past.findLastIndex((step) => 'compact' in step) + 1)
    .flatMap(actionsOf)
    .some((it) => (gate ? it.load === gate.id : [...(it.finds ?? []), ...(it.reveals ?? [])].includes(name)));
}

test('a hidden tool is callable exactly while the script has revealed it, and every request is valid', async () => {
  const property = fc.asyncProperty(randomScenario(), async (scenario) => {
    for (const run of (await simulate(scenario)).runs) {
      const faults = findingsOf(run).filter((it) => !/^info|prefix-break|named deferred-entry/.test(it));
      expect(faults, run.target).toEqual([]);
      for (const { name, states } of run.tools) {
        const callable = run.requests.map(
          ({ request }) => states.findLast((it) => it.request <= request)?.state === 'callable',
        );
        const revealed = run.requests.map(({ step }) => isRevealed(scenario, name, step as number));
        expect(callable, `${run.target} ${name}`).toEqual(revealed);
      }
    }
  });
  await fc.assert(property, FEWER);
});

function hasChannel(target: object, { tools = [] }: ScenarioFile) {
  const written = parseTarget(target);
  const { tool_availability_delta, native_tool_search } = profileOf(written);
  const defers = written.provider === 'anthropic' || tools.some((it) => it.defer_loading);
  return tool_availability_delta === 'with_definitions' || (native_tool_search && defers);
}

test('a target with a reveal channel breaks its prefix only where the script says so', async () => {
  const property = fc.asyncProperty(randomScenario(), async (scenario) => {
    const { steps = [] } = scenario;
    for (const [index, run] of (await simulate(scenario)).runs.entries()) {
      for (const [i, { step, prefix, against }] of run.requests.entries()) {
        if (i === 0) continue;
        const played = steps.slice(0, step as number);
        const deliberate = played.slice(run.requests[i - 1].step).some((it) => it.switch || it.compact || it.update);
        const target = played.findLast((it) => it.switch)?.switch ?? EVERY_TARGET[index];
        expect(against, `${run.target} #${i + 1}`).toBe(i);
        if (!deliberate && hasChannel(target, scenario)) expect(prefix, `${run.target} #${i + 1}`).toBe('extends');
      }
    }
  });
  await fc.assert(property, FEWER);
});

test('without an update, the only break that fails is a tool that had to be added', async () => {
  const property = fc.asyncProperty(randomScenario(['update']), async (scenario) => {
    const errors = findingsOf(await simulate(scenario)).filter((it) => /^\w+(?<!info) prefix-break/.test(it));
    expect(errors.filter((it) => !it.includes('tool-added'))).toEqual([]);
  });
  await fc.assert(property, FEWER);
});

const verdictsOf = ({ target, search, requests, tools, findings }: Run) => ({
  target,
  search,
  tools,
  requests: requests.map(({ line, ...rest }) => rest),
  findings: findings.map(({ location, ...rest }) => rest),
});

test('check reaches the same verdicts on what simulate emits', async () => {
  const emit = join(folderWith(), 'requests.jsonl');
  const property = fc.asyncProperty(randomScenario(), async (scenario) => {
    const simulated = await simulate(scenario, { emit });
    const checked = await check(emit, { scenario });
    expect(checked.runs.map(verdictsOf)).toEqual(simulated.runs.map(verdictsOf));
    expect(checked.ok).toBe(simulated.ok);
  });
  await fc.assert(property, FEWER);
});
