// One side of a diff, and how its runs are paired with those of the other.
import { basename } from 'node:path';
import type { Unreadable } from '../check/report';
import type { Scenario } from '../scenario/scenario';
import { type Pairing, pairUp } from '../support/collections';
import { requestKeys } from './align';
import { BlockTokens } from './block-token';
import type { TracedRequest, TracedRun } from './trace';

export interface SideRun extends TracedRun {
  /** Its file, from the folder that was named; empty if the file itself was. */
  path: string;
  /** The scenario that a snapshot names, if it is not there. */
  missingScenario?: string;
}

export interface DiffSide {
  runs: SideRun[];
  /** Every scenario file, also one with no targets, which sends nothing but may guard `check` or `run`. */
  scenarios: { path: string; scenario: Scenario }[];
  unreadable: Unreadable[];
  inputs: string[];
  /** How many of `scenarios` were not simulated. */
  skipped: number;
}

export function emptySide(): DiffSide {
  return { runs: [], scenarios: [], unreadable: [], inputs: [], skipped: 0 };
}

type RunKey = (side: SideRun) => string | undefined;

/** From the strictest to the loosest. The second pairs a scenario with its snapshots. */
const BY_NAME: RunKey[] = [
  ({ path, run }) => `${path}\n${basename(run.origin ?? '')}\n${run.target}`,
  ({ run }) => (run.target === null ? undefined : `${basename(run.origin ?? run.source)}\n${run.target}`),
  ({ path, run }) => `${path}\n${run.target}`,
];

/** A file that moved is known by its requests: by all of the last, or if it was edited too, by part of the first. */
function byContent(): RunKey[] {
  const { whole, history, agent } = requestKeys(new BlockTokens(true, []));
  const at =
    (index: number, keyOf: (traced: TracedRequest) => string): RunKey =>
    ({ run, requests }) => {
      const traced = requests.at(index);
      return traced && `${run.target}\n${keyOf(traced)}`;
    };
  // All the files of a service's log share their agent, and hold strangers' conversations.
  const byAgent: RunKey = (side) => (side.run.stream === undefined ? at(0, agent)(side) : undefined);
  return [at(-1, whole), at(0, history), byAgent];
}

function pairByName({ runs: before }: DiffSide, { runs: after }: DiffSide): Pairing<SideRun> {
  const twoLoneRuns = before.length === 1 && after.length === 1 && (!before[0]?.path || !after[0]?.path);
  return pairUp(before, after, twoLoneRuns ? [(): string => ''] : BY_NAME);
}

export type RunPair = [before: SideRun | undefined, after: SideRun | undefined];

/** In the order of "after", and then the runs that are gone. */
export function pairRuns(sides: [DiffSide, DiffSide][]): RunPair[] {
  const named = sides.map(([before, after]) => pairByName(before, after));
  const moved = pairUp(
    named.flatMap(({ onlyBefore }) => onlyBefore),
    named.flatMap(({ onlyAfter }) => onlyAfter),
    byContent(),
  );
  const counterparts = new Map([...named, moved].flatMap(({ pairs }) => pairs.map(([old, fresh]) => [fresh, old])));
  return [
    ...sides.flatMap(([, after]) => after.runs).map((run): RunPair => [counterparts.get(run), run]),
    ...moved.onlyBefore.map((run): RunPair => [run, undefined]),
  ];
}
