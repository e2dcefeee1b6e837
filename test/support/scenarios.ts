import { InputError, type Report, type Run, type ScenarioFile } from '../../src/index';
import { parseScenario } from '../../src/scenario/parse';
import type { Scenario } from '../../src/scenario/scenario';
import { loadScenario } from '../../src/sources/load-scenario';
import { simulatedRequests, simulatedTargets } from '../../src/sources/simulated-requests';

export const SCHEMA = { type: 'object', properties: { id: { type: 'string' } } };

export function tool(name: string, rest: object = {}) {
  return { name, description: 'Does it.', parameters: SCHEMA, ...rest };
}

export const SEARCHABLE = tool('get_weather', { defer_loading: true });
export const REFUNDS = { id: 'refunds', instructions: 'Be fair.', tools: [tool('issue_refund')] };

/** An always-on, a searchable and a gated tool. Steps: 1 user, 2 search, 3 call, 4 load, 5 call, 6 say. */
export function mixed(rest: object = {}): ScenarioFile {
  return {
    targets: ['openai:gpt-5.6'],
    instructions: 'Help.',
    tools: [tool('get_order'), SEARCHABLE],
    capabilities: [REFUNDS],
    steps: [
      { user: 'Hello.' },
      { name: 'find', search: 'weather', finds: ['get_weather'] },
      { call: 'get_weather', result: 'Rain.' },
      { name: 'unlock', load: 'refunds' },
      { call: 'issue_refund', result: 'Paid.' },
      { say: 'Done.' },
    ],
    ...rest,
  };
}

export function parseText(text: string): Scenario {
  return parseScenario('s.json', Buffer.from(text), (file) => {
    throw new InputError('no such file or folder', { file });
  });
}

/** The requests of one target, or of the first. A string is the text of a scenario file. */
export function requestsOf(file: ScenarioFile | string, target?: string) {
  const scenario = typeof file === 'string' ? parseText(file) : loadScenario(file);
  const [picked] = simulatedTargets(scenario, target ? [target] : []);
  return [...simulatedRequests(scenario, picked)].map(({ step, restart, url, headers, body }) => {
    const text = body.toString();
    return { step, restart, url, headers, text, body: JSON.parse(text) };
  });
}

export function lastBody(file: ScenarioFile | string, target?: string) {
  return requestsOf(file, target).at(-1)?.body;
}

/** One line a finding. Small test prompts are all below the cache's minimum, so that note is left out. */
export function findingsOf(result: Run | Report) {
  return ('runs' in result ? result.runs : [result])
    .flatMap(({ findings }) => findings)
    .filter(({ cause }) => cause !== 'below-minimum')
    .map(({ severity, rule, cause, request, pointer }) =>
      [severity, rule, cause, request && `#${request}`, pointer].filter(Boolean).join(' '),
    );
}
