// Pairs the runs of "before" with those of "after", and gathers what differs.
import { basename } from 'node:path';
import { type FailOn, fails, type Unreadable } from '../check/report';
import { compareRuns, type RunDifferences } from './compare-runs';
import { notableFindings } from './finding-changes';
import type { ComparedRuns, DiffReport } from './report';
import type { TracedRun } from './trace';

export interface SideRun extends TracedRun {
  /** Its file, from the folder that was named; empty if the file itself was. */
  path: string;
}

export type RunPair = [before: SideRun | undefined, after: SideRun | undefined];

const scenarioName = ({ run }: SideRun): string => basename(run.origin ?? run.source);

/** From the strictest to the loosest. The second pairs a scenario with its snapshots. */
const RUN_KEYS: ((side: SideRun) => string | undefined)[] = [
  ({ path, run }) => `${path}\n${basename(run.origin ?? '')}\n${run.target}`,
  (side) => (side.run.target === null ? undefined : `${scenarioName(side)}\n${side.run.target}`),
  ({ path, run }) => `${path}\n${run.target}`,
];

export function pairRuns(before: SideRun[], after: SideRun[]): RunPair[] {
  if (before.length === 1 && after.length === 1 && (!before[0]?.path || !after[0]?.path))
    return [[before[0], after[0]]];
  const counterparts = new Map<SideRun, SideRun>();
  const unpaired = new Set(before);
  for (const keyOf of RUN_KEYS) {
    const waiting = new Map([...unpaired].reverse().map((side) => [keyOf(side), side]));
    waiting.delete(undefined);
    for (const side of after) {
      const counterpart = counterparts.has(side) ? undefined : waiting.get(keyOf(side));
      if (counterpart && unpaired.delete(counterpart)) counterparts.set(side, counterpart);
    }
  }
  return [
    ...after.map((side): RunPair => [counterparts.get(side), side]),
    ...[...unpaired].map((side): RunPair => [side, undefined]),
  ];
}

function loneRun(side: SideRun, isNew: boolean): RunDifferences {
  const { source, target } = side.run;
  const findings = notableFindings(side);
  const message = `This ${target === null ? 'recording' : 'target'} is ${isNew ? 'new' : 'gone'}.`;
  return {
    changes: [
      {
        kind: isNew ? 'run-added' : 'run-removed',
        source,
        target,
        request: null,
        pointer: '',
        message,
        location: { file: source },
      },
    ],
    introduced: isNew ? findings : [],
    resolved: isNew ? [] : findings,
  };
}

function nameOf(side: SideRun | undefined): ComparedRuns['after'] {
  return side ? { source: side.run.source, target: side.run.target, requests: side.requests.length } : null;
}

export function compareSides(
  pairs: RunPair[],
  unreadable: Unreadable[],
  { bytes, failOn }: { bytes?: boolean; failOn?: FailOn },
): DiffReport {
  const all = pairs.map(([before, after]) =>
    before && after
      ? compareRuns(before, after, { bytes, masks: after.scenario?.masks })
      : loneRun((after ?? before) as SideRun, !before),
  );
  const changes = all.flatMap((it) => it.changes);
  const introduced = all.flatMap((it) => it.introduced);
  const passes =
    !introduced.some(({ severity }) => fails(severity, failOn)) && (failOn !== undefined || !changes.length);
  return {
    version: 1,
    ok: passes && !unreadable.length,
    compared: pairs.map(([before, after]) => ({ before: nameOf(before), after: nameOf(after) })),
    changes,
    introduced,
    resolved: all.flatMap((it) => it.resolved),
    unreadable,
  };
}
