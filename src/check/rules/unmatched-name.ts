import { isObject, type JsonObject } from '../../json/value';
import { intendedModel } from '../../providers/misspelt-model';
import { intendedProvider } from '../../providers/service-name';
import { allTools } from '../../scenario/references';
import type { Path, Scenario } from '../../scenario/scenario';
import { settingsBlocks } from '../../scenario/settings';
import { coversTarget } from '../../scenario/target';
import { addIfNew } from '../../support/collections';
import { listed, suggest } from '../../support/text';
import { labelOf, type Run } from '../report';
import { nearTools } from '../tools/near-tools';
import type { Draft, Finding } from './finding';
import type { Rule } from './rule';

type Cause = 'tool' | 'target' | 'provider' | 'model' | 'scenario';
type Unmatched = Pick<Draft, 'message' | 'fix' | 'location' | 'request'> & { subject: string };

function finding(cause: Cause, details: Unmatched): Finding {
  const severity = cause === 'model' || cause === 'scenario' ? 'warning' : 'error';
  return { rule: 'unmatched-name', cause, severity, count: 1, request: null, pointer: '', ...details };
}

function placeOfTool(scenario: Scenario, name: string): Path {
  const expectation = scenario.expect.findIndex(({ tool }) => tool === name);
  const gated = allTools(scenario).find((tool) => tool.name === name);
  return gated?.path ?? (expectation < 0 ? ['scripts'] : ['expect', expectation, 'tool']);
}

function misspeltTools(scenario: Scenario, runs: Run[]): Finding[] {
  const sent = new Set(runs.flatMap(({ tools }) => tools.flatMap(({ name, declared }) => (declared ? name : []))));
  return nearTools(scenario, [...sent]).map(([watched, near]) =>
    finding('tool', {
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
      : finding('target', {
          subject: targets.join(' '),
          message: `This expectation is for ${listed(targets)}, which is not listed and did not run.`,
          fix: `${suggest(targets[0] ?? '', labels)} If another command runs that target, list it under "targets".`,
          location: scenario.locate(['expect', index, 'targets']),
        }),
  );
}

function misspeltProviders(scenario: Scenario, settings: JsonObject, path: Path): Finding[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const meant = isObject(value) && intendedProvider(key);
    if (!meant) return [];
    return finding('provider', {
      subject: key,
      message: `"${key}" seems to mean the provider ${meant}. As it stands, it is sent to every provider as a setting.`,
      fix: `Write "${meant}".`,
      location: scenario.locate([...path, key]),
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
    return finding('model', {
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
    ...settingsBlocks(scenario).flatMap(([settings, path]) => misspeltProviders(scenario, settings, path)),
  );
}

export function missingScenarioFinding(snapshot: string, scenario: string): Finding {
  return finding('scenario', {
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

export const unmatchedName: Rule<Cause> = {
  summary: 'A name matches nothing, so a check is turned off.',
  explanation: [
    'A check on a misspelt name passes by checking nothing. A gated tool may rightly be absent from a recording, and a model may be newer than wirecheck, so those count only beside a name that is nearly the same.',
  ],
  causes: {
    tool: 'A gated or expected tool is never sent, while one of nearly that name is.',
    target: 'An expectation covers no listed target, and none that ran.',
    provider: "A key of settings is nearly a provider's name.",
    model: "A model's name is a near miss of a known one, version digits aside. A warning.",
    scenario: 'The scenario that a snapshot names is not there. A warning.',
  },
};
