import { resolve } from 'node:path';
import type { RuleId } from '../scenario/rule-ids';
import { findStep, type Scenario } from '../scenario/scenario';
import type { Allowance } from '../scenario/schema';
import { coversTarget } from '../scenario/target';
import { describePlace } from '../support/input-error';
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

/** An `allow` of one scenario, once it has been applied. */
interface Trial {
  scenario: Scenario;
  index: number;
  isNeeded: boolean;
  /** The run to report it in, if its absence from the findings says anything. */
  testedIn: Run | undefined;
}

function apply(scenario: Scenario, index: number, runs: Run[]): Trial {
  const allowance = scenario.allow[index] as Allowance;
  const labels = new Set(runs.map(labelOf));
  const covered = runs.filter((run) => coversRun(allowance, run));
  const matches = covered.flatMap((run) =>
    run.findings.filter((finding) => coversFinding(allowance, finding, scenario, run)),
  );
  for (const finding of matches)
    Object.assign(finding, { severity: 'info', allowed: finding.allowed ?? allowance.reason });

  const listed = scenario.targets.map(({ label }) => label).filter((label) => coversTarget(allowance.targets, label));
  const everyTargetRan = scenario.targets.length > 0 && scenario.targets.every(({ label }) => labels.has(label));
  const tested = covered.length ? listed.every((label) => labels.has(label)) : everyTargetRan && !allowance.source;
  return {
    scenario,
    index,
    isNeeded: matches.length > 0 || covered.some((run) => isNeededForBytes(allowance, run)),
    testedIn: tested && !NOT_ALWAYS_JUDGED.has(allowance.rule) ? (covered[0] ?? runs[0]) : undefined,
  };
}

/** Scenarios that extend one base share its allows, which are known by where they are written. */
function reportStale(trials: Trial[]): void {
  const idle = trials.filter(({ isNeeded, testedIn }) => !isNeeded && testedIn);
  if (!idle.length) return;
  const bases = new Set(trials.flatMap(({ scenario }) => scenario.imports.map((file) => resolve(file))));
  const placeInBase = ({ scenario, index }: Trial): string | undefined => {
    const place = scenario.locate(['allow', index]);
    const file = resolve(place.file);
    return bases.has(file) ? describePlace({ ...place, file }) : undefined;
  };
  const needed = new Set(trials.filter(({ isNeeded }) => isNeeded).map(placeInBase));
  for (const trial of idle) {
    const shared = placeInBase(trial);
    if (!shared || !needed.has(shared))
      trial.testedIn?.findings.push(staleAllowFinding(trial.scenario, trial.index, shared !== undefined));
  }
}

/** Turns allowed findings into `info`, and reports each allow that was put to the test and matched nothing. */
export function applyAllowances(batches: { scenario?: Scenario; runs: Run[] }[]): void {
  const applyEach = (isChosen: (rule: RuleId) => boolean): Trial[] =>
    batches.flatMap(
      ({ scenario, runs }) =>
        scenario?.allow.flatMap(({ rule }, index) => (isChosen(rule) ? apply(scenario, index, runs) : [])) ?? [],
    );
  reportStale(applyEach((rule) => rule !== 'stale-allow'));
  // These go last, once there are such findings.
  reportStale(applyEach((rule) => rule === 'stale-allow'));
}
