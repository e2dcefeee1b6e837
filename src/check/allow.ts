import { findStep, type Scenario } from '../scenario/scenario';
import type { Allowance } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import { matchesGlob } from '../support/text';
import { labelOf, type Run } from './report';
import type { Finding } from './rules/finding';
import { staleAllowFinding } from './rules/stale-allow';

/** Only `run`, `--snapshot` or `diff` can raise these, so their absence elsewhere says nothing. */
const NOT_ALWAYS_JUDGED = new Set(['script-mismatch', 'snapshot-changed', 'gate-weakened']);

function coversPath(source: string, file: string): boolean {
  const [glob, path] = [source, file].map((it) => it.replaceAll('\\', '/').replace(/^\.\//, '')) as [string, string];
  return matchesGlob(path, glob) || matchesGlob(path, `*/${glob}`);
}

type RunName = Pick<Run, 'source' | 'origin' | 'target' | 'requests'>;

function coversRun({ targets, source }: Allowance, run: RunName): boolean {
  // An emitted file stands for the scenario that it came from, too.
  const files = run.origin === undefined ? [run.source] : [run.source, run.origin];
  return coversTarget(targets, labelOf(run)) && (!source || files.some((file) => coversPath(source, file)));
}

/** Without `--bytes` there is no such finding, yet the report shows that there would be one. */
function isNeededForBytes({ rule, cause }: Allowance, { requests }: Run): boolean {
  const differs = requests.some(({ prefix, ignored }) => prefix !== 'breaks' && ignored.length > 0);
  return rule === 'prefix-break' && cause === 'bytes-changed' && differs;
}

function positionOf(step: string | number, scenario: Scenario): number {
  return findStep(scenario, step)?.position ?? (step as number);
}

function coversKind({ rule, cause }: Allowance, finding: Pick<Finding, 'rule' | 'cause'>): boolean {
  return rule === finding.rule && (!cause || cause === finding.cause);
}

function coversFinding(allowance: Allowance, finding: Finding, scenario: Scenario, run: Run): boolean {
  if (!coversKind(allowance, finding)) return false;
  const { step } = allowance;
  if (step === undefined) return true;
  const position = positionOf(step, scenario);
  return finding.request === run.requests.find((row) => (row.step ?? 0) >= position)?.request;
}

/**
 * The index of the first `allow` that will cover a finding on a request, or -1. `steps` are those of the request before
 * it and its own: an allow for a step covers the first request that was sent once the step was played.
 */
export function allowanceFor(
  scenario: Scenario,
  run: RunName,
  finding: Pick<Finding, 'rule' | 'cause'>,
  [before, own]: [number, number],
): number {
  return scenario.allow.findIndex((allowance) => {
    if (!coversKind(allowance, finding) || !coversRun(allowance, run)) return false;
    if (allowance.step === undefined) return true;
    const position = positionOf(allowance.step, scenario);
    return before < position && position <= own;
  });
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
    const needed = matches.length > 0 || covered.some((run) => isNeededForBytes(allowance, run));
    if (!needed && tested && !NOT_ALWAYS_JUDGED.has(allowance.rule))
      (covered[0] ?? runs[0])?.findings.push(staleAllowFinding(scenario, index));
  }
}
