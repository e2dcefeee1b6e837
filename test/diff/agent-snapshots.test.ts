import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshotCaptures } from '../../src/recordings/snapshot';
import { SnapshotFolder } from '../../src/snapshots/folder';
import { loadScenario } from '../../src/sources/load-scenario';
import { folderWith } from '../support/cli';

/** Two requests of one conversation, as `run` labels them. Ids and the cache key follow the label. */
function conversation(label: string, question: string, result = 'Found.') {
  const call = {
    role: 'assistant',
    tool_calls: [{ id: label, type: 'function', function: { name: 'f', arguments: '{}' } }],
  };
  const opening = [{ role: 'user', content: question }];
  return [opening, [...opening, call, { role: 'tool', tool_call_id: label, content: result }]].map((messages, i) => ({
    body: Buffer.from(
      JSON.stringify({ model: 'gpt-5.4', prompt_cache_key: label, client_metadata: { session: label }, messages }),
    ),
    url: 'http://127.0.0.1:1/v1/chat/completions',
    conversation: label,
    step: i + 1,
    response: {},
  }));
}

function agent(scenario = {}) {
  const folder = folderWith({ 'a.scenario.json': scenario });
  const source = join(folder, 'a.scenario.json');
  const play = async (captures, update = false) => {
    const snapshots = new SnapshotFolder(folder, [loadScenario(source)], { update });
    for (const capture of captures) snapshots.add({ ...capture, source, target: 't' });
    const drafts = await snapshots.endRun(false);
    snapshots.commit();
    return drafts.map(({ request, pointer }) => `${request} ${pointer}`);
  };
  return { play, stored: () => readFileSync(join(folder, 'a.run.t.wire'), 'utf8') };
}

test('conversations match whatever their ids, labels and interleaving, and an update leaves the file alone', async () => {
  const { play, stored } = agent();
  await play([...conversation('c1', 'Bikes?'), ...conversation('c2', 'Boats?')], true);
  const text = stored();
  const [boats, bikes] = [conversation('c1', 'Boats?'), conversation('c2', 'Bikes?')];
  const mixed = [boats[0], bikes[0], bikes[1], boats[1]];
  expect(await play(mixed)).toEqual([]);
  await play(mixed, true);
  expect(stored()).toBe(text);
  expect(await play(mixed.with(2, conversation('c2', 'Bikes?', 'Lost.')[1]))).toEqual(['3 /messages/2']);
  expect(await play(mixed.slice(0, 3))).toEqual(['null /messages']);
});

test('a mask leaves out what it matches, and no more', async () => {
  const { play } = agent({ snapshot: { mask: ['Wall time: \\S+'] } });
  await play(conversation('c1', 'Hi', 'Found. Wall time: 0.1s'), true);
  expect(await play(conversation('c1', 'Hi', 'Found. Wall time: 0.25s'))).toEqual([]);
  expect(await play(conversation('c1', 'Hi', 'Lost. Wall time: 0.1s'))).toEqual(['2 /messages/2']);
});

test('a snapshot without conversations matches a run that has them', async () => {
  const { play } = agent();
  await play(
    conversation('c1', 'Hi').map((it) => ({ ...it, conversation: undefined })),
    true,
  );
  expect(await play(conversation('c2', 'Hi'))).toEqual([]);
});

test('the script, the conversation and a handoff are kept', async () => {
  const { play, stored } = agent();
  const labels = { script: 'researcher', conversation: 'c1', restart: 'handoff' };
  await play([{ ...conversation('c1', 'Hi')[0], ...labels }], true);
  expect([...snapshotCaptures(stored())]).toMatchObject([labels]);
});
