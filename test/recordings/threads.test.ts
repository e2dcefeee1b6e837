import { expect, test, vi } from 'vitest';
import { checkFiles } from '../../src/sources/check-files';
import { SharedFiles } from '../../src/sources/check-threads';
import { loadScenario } from '../../src/sources/load-scenario';
import { recordingFiles } from '../../src/sources/recording-files';
import { folderWith } from '../support/cli';
import { brokenConversation, jsonLines } from '../support/traffic';
import { CASSETTES, har } from '../support/traffic-containers';

const requests = brokenConversation();
const contents = [
  CASSETTES.vcrpy(requests),
  har(requests),
  jsonLines(requests),
  'interactions:\n- request: [\n',
  'a: 1\n',
];
const scenarioInput = { expect: [{ search: 'server' as const }] };
const settings = { scenarioInput, scenario: loadScenario(scenarioInput), exactBytes: true };
const filesToCheck = () =>
  recordingFiles(folderWith(Object.fromEntries(contents.map((it, index) => [`${index}.yaml`, it]))));

test('a worker gives the results that this thread gives', async () => {
  const files = filesToCheck();
  const alone = await checkFiles(files, { ...settings, threads: 1 });
  const shared = new SharedFiles(files, 1, settings);
  await vi.waitUntil(() => shared.takenByOthers >= files.length - 1, { timeout: 60_000 });
  const results = await shared.finish(settings).finally(() => shared.close());
  expect(alone[0]?.runs[0].findings.map(({ rule }) => rule)).toContain('expectation-failed');
  expect(JSON.stringify(files.map((file) => results.get(file)))).toBe(JSON.stringify(alone));
});

test('results come in the order of the files, however they are shared', async () => {
  const files = filesToCheck();
  expect(await checkFiles(files, { ...settings, threads: 3 })).toEqual(
    await checkFiles(files, { ...settings, threads: 1 }),
  );
});
