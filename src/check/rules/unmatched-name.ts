import { intendedModel } from '../../providers/misspelt-model';
import { allTools } from '../../scenario/references';
import type { Path, Scenario } from '../../scenario/scenario';
import { coversTarget } from '../../scenario/target';
import { addIfNew } from '../../support/collections';
import { isNearMiss } from '../../support/near-miss';
import { listed, suggest } from '../../support/text';
import { priceNames } from '../prices';
import { labelOf, type Run } from '../report';
import { nearTools } from '../tools/near-tools';
import type { Finding } from './finding';
import type { Rule } from './rule';
import { slipsIn, type UnmatchedCause, unmatched } from './scenario-slips';

function placeOfTool(scenario: Scenario, name: string): Path {
  const expectation = scenario.expect.findIndex(({ tool }) => tool === name);
  const gated = allTools(scenario).find((tool) => tool.name === name);
  return gated?.path ?? (expectation < 0 ? ['scripts'] : ['expect', expectation, 'tool']);
}

function misspeltTools(scenario: Scenario, runs: Run[]): Finding[] {
  const sent = new Set(runs.flatMap(({ tools }) => tools.flatMap(({ name, declared }) => (declared ? name : []))));
  return nearTools(scenario, [...sent]).map(([watched, near]) =>
    unmatched('tool', {
      subject: watched,
      message: `No request has the tool ${watched}, so nothing was checked for it. One has ${near}.`,
      fix: `Write the name as it is sent. If ${near} is another tool, list it under "tools".`,
      location: scenario.locate(placeOfTool(scenario, watched)),
    }),
  );
}

function idleExpectations(scenario: Scenario, runs: Run[]): Finding[] {
  const labels = [...new Set([...scenario.targets.map(({ label }) => label), ...runs.map(labelOf)])];
  return scenario.expect.flatMap(({ targets = ['*'] }, index) =>
    labels.some((label) => coversTarget(targets, label))
      ? []
      : unmatched('target', {
          subject: targets.join(' '),
          message: `This expectation is for ${listed(targets)}, which is not listed and did not run.`,
          fix: `${suggest(targets[0] ?? '', labels)} If another command runs that target, list it under "targets".`,
          location: scenario.locate(['expect', index, 'targets']),
        }),
  );
}

/** Under `run` the agent picks the target. Another command may check the listed ones, so this is no fault. */
export function unjudgedExpectations(scenario: Scenario, target: string): Finding[] {
  return scenario.expect.flatMap(({ targets = ['*'] }, index) => {
    if (coversTarget(targets, target) || !scenario.targets.some(({ label }) => coversTarget(targets, label))) return [];
    const message = `The expectation for ${listed(targets)} was not judged, since the agent used ${target}.`;
    const location = scenario.locate(['expect', index, 'targets']);
    return { ...unmatched('target', { subject: targets.join(' '), message, location }), severity: 'info' };
  });
}

/** A table of prices may be shared, so a key for another model is no slip. */
function misspeltPrices({ prices, targets, locate }: Scenario, runs: Run[]): Finding[] {
  const keys = Object.keys(prices);
  if (!keys.length) return [];
  const sent = runs.flatMap(({ requests }) => requests.map(({ model }) => model));
  const models = [...new Set([...targets.map(({ provider, model }) => `${provider}:${model}`), ...sent])];
  const isPriced = (model: string, by: string[]): boolean => priceNames(model).some((name) => coversTarget(by, name));
  return keys.flatMap((key) => {
    if (models.some((model) => isPriced(model, [key]))) return [];
    const meant = models
      .filter((model) => !isPriced(model, keys))
      .flatMap(priceNames)
      .find((name) => isNearMiss(key, name));
    if (!meant) return [];
    return unmatched('price', {
      subject: key,
      message: `The price of ${key} matches no model, so it was not used.`,
      fix: `Write "${meant}".`,
      location: locate(['prices', key]),
    });
  });
}

function misspeltModels({ requests, source, target }: Run, scenario: Scenario | undefined): Finding[] {
  const seen = new Set<string>();
  return requests.flatMap(({ request, model: label, usage, line }) => {
    // A provider that reported usage knew the model.
    if (!addIfNew(seen, label) || (usage && target === null)) return [];
    const model = label.slice(label.indexOf(':') + 1);
    const meant = intendedModel(model);
    if (!meant) return [];
    const path = scenario?.source === source && scenario.targets.find((it) => it.model === model)?.path;
    return unmatched('model', {
      subject: model,
      request,
      message: `The model ${model} is not known, so its own rules and prices may be missing. Did you mean ${meant}?`,
      fix: 'Correct the name, or allow this finding if it is right.',
      location: path ? scenario.locate(path) : { file: source, line },
    });
  });
}

/** `runs` are all that were checked against `scenario`. What is wrong with the scenario itself goes to the first. */
export function reportUnmatchedNames(runs: Run[], scenario: Scenario | undefined): void {
  for (const run of runs) run.findings.push(...misspeltModels(run, scenario));
  if (!scenario) return;
  runs[0]?.findings.push(
    ...misspeltTools(scenario, runs),
    ...idleExpectations(scenario, runs),
    ...misspeltPrices(scenario, runs),
    ...slipsIn(scenario),
  );
}

export function missingScenarioFinding(snapshot: string, scenario: string): Finding {
  return unmatched('scenario', {
    subject: 'scenario',
    message: `The scenario ${scenario} is not there, so gates, expectations and allows were not applied.`,
    fix: 'Pass it with --scenario, write the snapshot again with --update, or delete the snapshot.',
    location: { file: snapshot, line: 2 },
  });
}

export function outOfReachFinding(snapshot: string, scenario: string): Finding {
  return {
    ...missingScenarioFinding(snapshot, scenario),
    message: `The snapshot was not given as a file, so its scenario ${scenario} could not be found. Gates, expectations and allows were not applied.`,
    fix: "Pass the scenario with --scenario, or give the snapshot's path.",
  };
}

export const unmatchedName: Rule<UnmatchedCause> = {
  summary: 'A name matches nothing, so a check is turned off.',
  explanation: [
    'A check on a misspelt name passes by checking nothing. A gated tool may rightly be absent from a recording, and a model may be newer than wirecheck, so those count only beside a name that is nearly the same.',
  ],
  causes: {
    tool: 'A gated or expected tool is never sent, while one of nearly that name is.',
    target: 'An expectation covers no listed target, and none that ran. Info under run, if it covers only listed ones.',
    provider: "A key of settings is nearly a provider's name.",
    model: "A model's name is a near miss of a known one, version digits aside, or a setting replaces it. A warning.",
    scenario: 'The scenario that a snapshot names is not there. A warning.',
    capability: 'A capability names no tools, and has nothing else to load. A warning.',
    price: "A key of prices is a near miss of a model's name. A warning.",
    file: "Instructions are only a file's name. A warning.",
  },
};
