import type { Scenario } from '../scenario/scenario';
import { applyAllowances } from './allow';
import { type FailOn, fails, pairsIn, type Report, type Run } from './report';
import { judgeBudgets } from './rules/budgets';
import { nothingComparedFinding } from './rules/nothing-compared';
import { partialToolListFinding } from './rules/partial-recording';
import { reportUnmatchedNames } from './rules/unmatched-name';

/** Runs that were checked against one scenario, or against none. */
export interface Batch {
  scenario?: Scenario;
  runs: Run[];
}

/** Applies the rules that need every run, and gives the verdict. */
export function conclude(
  batches: Batch[],
  failOn?: FailOn,
  rest?: Partial<Pick<Report, 'unreadable' | 'skipped_files'>>,
): Report {
  const runs = batches.flatMap((batch) => batch.runs);
  const { unreadable = [], skipped_files = 0 } = rest ?? {};
  const [first] = runs;
  if (first && !runs.some((run) => run.coverage?.shared_starts || pairsIn(run))) {
    const isScripted = batches.some(({ scenario }) => scenario?.source === first.source);
    first.findings.push({ ...nothingComparedFinding(isScripted), location: { file: first.source } });
  }
  for (const batch of batches) {
    reportUnmatchedNames(batch.runs, batch.scenario);
    if (!batch.scenario) continue;
    batch.runs[0]?.findings.push(...batch.scenario.partialToolLists.map(partialToolListFinding));
    judgeBudgets(batch.scenario, batch.runs);
  }
  applyAllowances(batches);
  const ok =
    !unreadable.length && !runs.some(({ findings }) => findings.some(({ severity }) => fails(severity, failOn)));
  return { version: 1, ok, runs, unreadable, skipped_files };
}
