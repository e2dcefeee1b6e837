// Pairs the scenarios of both sides, and says where the change makes them check less.
import { basename, resolve } from 'node:path';
import { labelOf } from '../check/report';
import type { Finding } from '../check/rules/finding';
import { namesIn } from '../check/rules/subject';
import type { RuleId } from '../scenario/rule-ids';
import type { Scenario } from '../scenario/scenario';
import { addIfNew, groupBy, pairUp } from '../support/collections';
import type { RunFinding } from './report';
import type { DiffSide, RunPair, SideRun } from './side';
import { toolsSentIn } from './trace';
import { type Gate, weakening, weakenings } from './weakenings';

const GATING_RULES = new Set<RuleId>(['gated-tool-exposed', 'gated-tool-named', 'gated-tool-missing']);

function gateOf(scenario: Scenario, runs: SideRun[]): Gate {
  const labels = [...scenario.targets.map(({ label }) => label), ...runs.map(({ run }) => labelOf(run))];
  return { scenario, sentTools: toolsSentIn(runs.flatMap(({ requests }) => requests)), labels: [...new Set(labels)] };
}

/** What the loss of one run, or of its scenario, amounts to. */
function lostRun([before, after]: RunPair): RunFinding[] {
  if (!before) return [];
  const { source, target } = (after ?? before).run;
  const named = (finding: Finding): RunFinding[] => [{ ...finding, source, target }];
  if (!after && target !== null)
    return named(weakening('target-removed', target, `${target} of ${source} is no longer checked.`, { file: source }));
  if (!before.scenario || !after?.missingScenario) return [];
  const message = `The scenario ${after.missingScenario} is gone, and with it the gates and expectations of this snapshot.`;
  const fix = 'If that is meant, delete its snapshots too, and say why in the review.';
  return named({ ...weakening('expectation-removed', 'scenario', message, { file: source }), fix });
}

/** Scenario files are paired by themselves too, since one that is there for `check` or `run` has no runs to go by. */
function scenarioFiles(
  sides: [DiffSide, DiffSide][],
  compare: (old: Scenario, fresh: Scenario) => RunFinding[],
): RunFinding[] {
  const inPlace = sides.map(([before, after]) => pairUp(before.scenarios, after.scenarios, [({ path }) => path]));
  const moved = pairUp(
    inPlace.flatMap(({ onlyBefore }) => onlyBefore),
    inPlace.flatMap(({ onlyAfter }) => onlyAfter),
    [
      ({ scenario }) =>
        JSON.stringify([scenario.steps.map(({ label }) => label), scenario.capabilities.map(({ id }) => id)]),
      ({ path }) => basename(path),
    ],
  );
  // One that sent requests is reported by its targets.
  const simulated = new Set(sides.flatMap(([before]) => before.runs.map(({ scenario }) => scenario)));
  // What a base demanded is compared in the scenarios that extended it.
  const bases = new Set(
    sides.flatMap(([before]) => before.scenarios.flatMap(({ scenario }) => scenario.imports.map((it) => resolve(it)))),
  );
  const gone = moved.onlyBefore
    .filter(({ scenario }) => !simulated.has(scenario) && !bases.has(resolve(scenario.source)))
    .map(({ scenario }) => scenario.source);
  return [
    ...[...inPlace, moved].flatMap(({ pairs }) =>
      pairs.flatMap(([old, fresh]) => compare(old.scenario, fresh.scenario)),
    ),
    ...gone.map((source) => ({
      ...weakening('target-removed', 'scenario', `The scenario ${source} is gone.`, { file: source }),
      source,
      target: null,
    })),
  ];
}

export function gateChanges(sides: [DiffSide, DiffSide][], pairs: RunPair[]): RunFinding[] {
  const runsOf = groupBy(
    sides.flat().flatMap(({ runs }) => runs),
    ({ scenario }) => scenario,
  );
  // A scenario is met once for each of its targets, and again for each snapshot.
  const compared = new Set<string>();
  const compare = (old: Scenario, fresh: Scenario): RunFinding[] => {
    if (old === fresh || !addIfNew(compared, `${old.source}\n${fresh.source}`)) return [];
    const found = weakenings(gateOf(old, runsOf.get(old) ?? []), gateOf(fresh, runsOf.get(fresh) ?? []));
    return found.map((finding) => ({ ...finding, source: fresh.source, target: null }));
  };
  return [
    ...pairs.flatMap(([old, fresh]) => (old?.scenario && fresh?.scenario ? compare(old.scenario, fresh.scenario) : [])),
    ...pairs.flatMap(lostRun),
    ...scenarioFiles(sides, compare),
  ];
}

/** Whether a finding is gone only because its check is. `weakened` is what its own scenario lost. */
export function isSilenced({ rule, subject }: Finding, weakened: Finding[]): boolean {
  return weakened.some(({ cause, subject: ungated }) =>
    cause === 'tool-ungated'
      ? GATING_RULES.has(rule) && namesIn(subject).some((name) => namesIn(ungated).includes(name))
      : cause === 'expectation-removed' && rule === 'expectation-failed',
  );
}
