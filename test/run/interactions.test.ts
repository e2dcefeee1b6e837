import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index';
import { folderWith, wirecheck } from '../support/cli';

test('a snapshot keeps the answers that later interactions build on', async () => {
  const snapshots = join(folderWith(), 'wire');
  const flags = ['--provider', 'google', '--snapshot', snapshots, '--update'];
  const cwd = join(import.meta.dirname, 'agents');
  const { status } = wirecheck(['run', 'desk.scenario.json', ...flags, '--', process.execPath, 'interactions.mjs'], {
    cwd,
  });
  expect(status).toBe(0);
  // Only the second answer shows that the server's search found the tool.
  const { tools } = (await check(snapshots)).runs[0];
  expect(tools).toMatchObject([{ name: 'track', available: { channel: 'search_result' } }]);
});
