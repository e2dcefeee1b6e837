import { basename } from 'node:path';
import type { Finding } from '../rules/finding';
import { staleAllowFinding } from '../rules/stale-allow';
import { findStep, type Scenario } from '../scenario/scenario';
import type { Allowance } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import { matchesGlob } from '../wire/words';
import { labelOf, type Run } from './report';

function coversRun({ targets, source }: Allowance, run: Run): boolean {
  const path = run.source.replaceAll('\\', '/');
  const glob = source?.replace(/^\.\//, '');
  return (
    coversTarget(targets, labelOf(run)) &&
    (!glob || matchesGlob(path, glob) || matchesGlob(path, `*/${glob}`) || matchesGlob(basename(path), glob))
  );
}

function coversFinding({ rule, cause, step }: Allowance, finding: Finding, scenario: Scenario, run: Run): boolean {
  if (rule !== finding.rule || (cause && cause !== finding.cause)) return false;
  if (step === undefined) return true;
  const position = findStep(scenario, step)?.position ?? (step as number);
  return finding.request === run.requests.find((row) => (row.step ?? 0) >= position)?.request;
}

/** Turns allowed findings into `info`, and reports each allow that was put to the test and matched nothing. */
export function applyAllowances(scenario: Scenario, runs: Run[]): void {
  const labels = new Set(runs.map(labelOf));
  // Allows for stale allows go last, once there are such findings.
  const ordered = [...scenario.allow.entries()].sort(
    ([, a], [, b]) => Number(a.rule === 'stale-allow') - Number(b.rule === 'stale-allow'),
  );
  for (const [index, allowance] of ordered) {
    const covered = runs.filter((run) => coversRun(allowance, run));
    const matches = covered.flatMap((run) =>
      run.findings.filter((finding) => coversFinding(allowance, finding, scenario, run)),
    );
    for (const finding of matches)
      Object.assign(finding, { severity: 'info', allowed: finding.allowed ?? allowance.reason });

    const listed = scenario.targets.map(({ label }) => label).filter((label) => coversTarget(allowance.targets, label));
    const everyTargetRan = scenario.targets.length > 0 && scenario.targets.every(({ label }) => labels.has(label));
    const tested = covered.length ? listed.every((label) => labels.has(label)) : everyTargetRan && !allowance.source;
    if (!matches.length && tested) (covered[0] ?? runs[0])?.findings.push(staleAllowFinding(scenario, index));
  }
}
