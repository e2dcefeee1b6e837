import { expect, test } from 'vitest';
import { scenarioFor } from '../../src/scenario/scenario';
import { mixed, parseText, requestsOf } from '../support/scenarios';

const parse = (file: object) => parseText(JSON.stringify(file, null, 1));
const user = { user: 'Hi.' };
const archive = { id: 'archive', tools: ['search_archive'] };
const script = (rest: object = {}) => ({ name: 'researcher', match: { system: 'You research' }, steps: [], ...rest });

test("a script's agent has its own steps and gates, and may open with the model's step", () => {
  const text = `{"capabilities": [${JSON.stringify(archive)}], "steps": [{"user": "Hi."}],
    "scripts": [{"name": "researcher", "match": {"model": "*"}, "steps": [
      {"call": "search_archive", "expect_result": "Found"}]}]}`;
  const scenario = parseText(text);
  const researcher = scenarioFor(scenario, 'researcher');
  expect(researcher.capabilities).toEqual([]);
  expect(researcher.steps).toMatchObject([{ position: 1, actions: [{ expectResult: 'Found' }] }]);
  expect(researcher.locate(['steps', 0])).toEqual({ file: 's.json', line: 3, column: 7 });
  expect(scenarioFor(scenario, undefined)).toBe(scenario);
});

test('the gates end at a handoff', () => {
  const steps = [user, { call: 'transfer' }, { handoff: 'archivist' }, { call: 'search_archive' }];
  expect(parse({ capabilities: [archive], steps }).steps[2]).toMatchObject({ kind: 'handoff', agent: 'archivist' });
});

const found = { search: 'old orders', finds: ['search_archive'] };
const searched = [{ ...archive, reveal: 'search' }];

test('a search may find the tools of a loaded capability that says so', () => {
  expect(parse({ capabilities: searched, steps: [user, { load: 'archive' }, found] }).steps).toHaveLength(3);
});

test.each([
  [{ capabilities: searched, steps: [user, found] }, 'search_archive is still gated.'],
  [{ scripts: [script(), script()] }, 'Two scripts are named "researcher".'],
  [{ scripts: [script({ match: {} })] }, 'Say what to match'],
  [{ scripts: [script({ capabilities: [archive], steps: [{ call: 'search_archive' }] })] }, 'is still hidden'],
  [{ snapshot: { mask: ['(open'] } }, 'Invalid regular expression'],
  [{ command: 'node agent.js' }, '"command" must be a list.'],
  [{ repeat: 0 }, '"repeat" must be 1 or more.'],
])('%j is refused', (file, reason) => {
  expect(() => parse(file)).toThrow(reason);
});

test('simulate refuses what only an agent can play', () => {
  const steps = [user, { handoff: 'billing' }, { say: 'Hello.' }];
  expect(() => requestsOf(mixed({ steps }))).toThrow('does not know the agent that takes over');
  const capabilities = [{ id: 'refunds', reveal: 'search', tools: [{ name: 'issue_refund' }] }];
  expect(() => requestsOf(mixed({ capabilities }))).toThrow('Remove "reveal"');
});
