// Gathers what differs between "before" and "after", run by run, and gives the verdict.
import { type FailOn, fails } from '../check/report';
import { conversationsIn } from '../check/rules/budgets';
import { groupBy, sumOf } from '../support/collections';
import { diffBodies } from './bodies';
import { compareRuns, type RunDifferences } from './compare-runs';
import { movedBetweenFiles, notableFindings } from './finding-changes';
import { gateChanges, isSilenced } from './gate-changes';
import type { ComparedRun, DiffReport, RunFinding } from './report';
import { type DiffSide, pairRuns, type RunPair, type SideRun } from './side';

export interface ComparingOptions {
  bytes?: boolean;
  failOn?: FailOn;
  /** Add a unified diff of the bodies. */
  bodies?: boolean;
}

/** The findings of a run that is gone were not mended, so they are not resolved. */
function loneRun(side: SideRun, kind: 'run-added' | 'run-removed', why: string): RunDifferences {
  const { source, target } = side.run;
  const message = `This ${target === null ? 'recording' : 'target'} ${why}.`;
  return {
    changes: [{ kind, source, target, request: null, pointer: '', message, location: { file: source } }],
    introduced: kind === 'run-added' ? notableFindings(side) : [],
    resolved: [],
  };
}

function summaryOf(side: SideRun | undefined): ComparedRun | null {
  if (!side) return null;
  const { source, target, bill, stream, agents = [] } = side.run;
  const conversations = stream === undefined ? conversationsIn([side.run]) : sumOf(agents, (it) => it.conversations);
  return { source, target, requests: side.requests.length, conversations, stream, bill };
}

/** `differences` has those of each pair, in the same order. */
function movedWithinStreams(pairs: RunPair[], differences: RunDifferences[]): Set<RunFinding> {
  const gone: RunFinding[][] = [];
  const came: RunFinding[][] = [];
  for (const [index, [before, after]] of pairs.entries()) {
    const { introduced, resolved } = differences[index] as RunDifferences;
    if (before?.run.stream !== undefined) gone.push(after ? resolved : notableFindings(before));
    if (after?.run.stream !== undefined) came.push(introduced);
  }
  return movedBetweenFiles(gone.flat(), came.flat());
}

/** `brokenBefore`: files that were there before, but could not be read then. */
export function compareSides(
  sides: [DiffSide, DiffSide][],
  { bytes, failOn, bodies }: ComparingOptions,
  brokenBefore: Set<string> = new Set(),
): DiffReport {
  const pairs = pairRuns(sides);
  const weakened = gateChanges(sides, pairs);
  const weakenedIn = groupBy(weakened, ({ source }): string | undefined => source);
  const all = pairs.map(([before, after]): RunDifferences => {
    if (!after) return loneRun(before as SideRun, 'run-removed', 'is gone');
    if (!before)
      return loneRun(after, 'run-added', brokenBefore.has(after.run.source) ? 'could not be read before' : 'is new');
    const differences = compareRuns(before, after, { bytes, masks: after.scenario?.masks });
    const lost = weakenedIn.get(after.scenario?.source) ?? [];
    return { ...differences, resolved: differences.resolved.filter((finding) => !isSilenced(finding, lost)) };
  });
  const changes = all.flatMap((it) => it.changes);
  const moved = movedWithinStreams(pairs, all);
  const introduced = [...all.flatMap((it) => it.introduced).filter((it) => !moved.has(it)), ...weakened];
  const unreadable = sides.flat().flatMap((side) => side.unreadable);
  const isFailed =
    introduced.some(({ severity }) => fails(severity, failOn)) ||
    (failOn === undefined && changes.length + weakened.length > 0);
  return {
    version: 1,
    ok: !isFailed && !unreadable.length,
    compared: pairs.map(([before, after]) => ({
      before: summaryOf(before),
      after: summaryOf(after),
      bodies: bodies && before && after ? diffBodies(before, after) : undefined,
    })),
    changes,
    introduced,
    resolved: all.flatMap((it) => it.resolved).filter((it) => !moved.has(it)),
    unreadable,
    skipped_files: sumOf(sides, ([, after]) => after.skipped),
  };
}
