import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, LAUNCHER, wirecheck } from '../support/cli';
import { brokenConversation } from '../support/traffic';
import { KEY, provider } from './support';

/** Sends the first of the bodies, and only ever to the base URL in its first argument or its variable. */
const AGENT = `
const [count, code = 0, base = process.env.OPENAI_BASE_URL] = process.argv.slice(2);
const headers = { authorization: process.env.OPENAI_API_KEY };
for (const { body } of ${JSON.stringify(brokenConversation())}.slice(0, count))
  await (await fetch(base + '/chat/completions', { method: 'POST', headers, body: JSON.stringify(body) })).text();
process.exitCode = Number(code);`;

/** Does not block, since the provider runs in this process. */
function recordAgent(options: string[], args: string[], env: Record<string, string> = {}) {
  const cwd = folderWith({ 'agent.mjs': AGENT });
  const words = [LAUNCHER, 'record', '--emit', 'out.jsonl', ...options, '--', process.execPath, 'agent.mjs', ...args];
  return new Promise<{ status: unknown; stdout: string; stderr: string; cwd: string }>((resolve) =>
    execFile(process.execPath, words, { cwd, env: { OPENAI_API_KEY: KEY, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr, cwd }),
    ),
  );
}

test("traffic goes to the user's own base URL, and check finds the same in the file", async () => {
  const { url, seen } = await provider();
  const { status, stdout, stderr, cwd } = await recordAgent([], ['3'], { OPENAI_BASE_URL: `${url}/team/v1` });
  expect(seen.map((it) => [it.url, it.headers.authorization])).toEqual(
    Array(3).fill(['/team/v1/chat/completions', KEY]),
  );
  expect(status).toBe(1);
  expect(stderr).toContain('error prefix-break (system-changed) at request 3');
  expect(stdout).toBe(wirecheck(['check', 'out.jsonl'], { cwd }).stdout);
});

test('a command that fails is no pass', async () => {
  const options = ['--upstream', (await provider()).url];
  expect((await recordAgent(options, ['2', '0', '{url}/v1'])).status).toBe(0);
  const { status, stderr } = await recordAgent(options, ['2', '3', '{url}/v1']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('exited with code 3')]);
});

test.each([
  [['--emit', 'old.jsonl', '--', 'unstarted'], 'exists already'],
  [['--emit', 'new.jsonl'], 'Give a command'],
  [['--emit', 'new.jsonl', '--port', 'x', '--', 'unstarted'], 'whole number'],
  [['--emit', 'new.jsonl', '--', 'unstarted', '{url}'], 'need --upstream'],
  [['--emit', 'new.jsonl', '--output', 'new.jsonl', '--', 'unstarted'], 'overwritten'],
  [['--emit', 'new.jsonl', '--', 'no-such-program'], 'Cannot start'],
])('%j is refused, and leaves the folder as it was', (args, reason) => {
  const cwd = folderWith({ 'old.jsonl': 'mine' });
  expect(wirecheck(['record', ...args], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect(readdirSync(cwd)).toEqual(['old.jsonl']);
  expect(readFileSync(join(cwd, 'old.jsonl'), 'utf8')).toBe('mine');
});
