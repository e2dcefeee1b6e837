import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, wirecheck } from '../support/cli';
import { stepsIn } from './support';

const cwd = join(import.meta.dirname, 'agents');
const TRANSCRIPT = ['> get_order 7', '> get_customer Åsa', '> track P7', '> In Tromsø 🚚', '> Any time.'];

function play(command: string[], env: Record<string, string>, flags: string[] = []) {
  const emit = join(folderWith(), 'sent.jsonl');
  const args = ['run', 'desk.scenario.json', '--format', 'json', '--emit', emit, ...flags, '--', ...command];
  const { status, stdout, stderr } = wirecheck(args, { cwd, env });
  expect(stderr.split(/\r?\n/).filter((line) => line.startsWith('> '))).toEqual(TRANSCRIPT);
  expect(status, stdout).toBe(0);
  const report = JSON.parse(stdout);
  expect(stepsIn(report)).toEqual([1, 2, 4, 6]);
  const entries = readFileSync(emit, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { run: report.runs[0], entries };
}

const INTERACTIONS = 'https://generativelanguage.googleapis.com/v1beta/interactions';
const CLIENTS = [
  ['responses.mjs', 'openai:gpt-5.6', 'server', 'https://api.openai.com/v1/responses', 'previous_response_id'],
  ['chat.mjs', 'openai-chat:gpt-5', 'none', 'https://api.openai.com/v1/chat/completions', 'One moment.'],
  [
    'anthropic.mjs',
    'anthropic:claude-opus-5-5',
    'server',
    'https://api.anthropic.com/v1/messages',
    '"pattern":"parcel"',
  ],
  [
    'gemini.mjs',
    'google:gemini-3-flash-preview',
    'none',
    'https://generativelanguage.googleapis.com/v1beta/models/',
    'Two look-ups',
  ],
  ['interactions.mjs', 'google-interactions:gemini-3-flash-preview', 'server', INTERACTIONS, 'previous_interaction_id'],
  ['interactions.mjs stateless', 'google-interactions:gemini-3-flash-preview', 'server', INTERACTIONS, 'Two look-ups'],
  [
    'bedrock.mjs',
    'bedrock:us.anthropic.claude-sonnet-4-6',
    'none',
    'https://bedrock-runtime.us-east-1.amazonaws.com/model/',
    'Two look-ups',
  ],
  ['ai-sdk.mjs openai', 'openai:gpt-5.6', 'none', 'https://api.openai.com/v1/responses', 'item_reference'],
  [
    'ai-sdk.mjs anthropic',
    'anthropic:claude-opus-5-5',
    'none',
    'https://api.anthropic.com/v1/messages',
    'Two look-ups',
  ],
];

for (const [STREAM, mode] of [
  ['0', 'whole'],
  ['1', 'streamed'],
]) {
  test.each(CLIENTS)(`%s plays the script, ${mode}`, (program, target, search, url, replayed) => {
    const flags = ['--provider', target.split(':')[0]];
    const { run, entries } = play([process.execPath, ...program.split(' ')], { STREAM }, flags);
    expect(run).toMatchObject({ target, search });
    expect(run.requests.map(({ against }) => against)).toEqual([null, 1, 2, 3]);
    expect(entries[0].url.slice(0, url.length)).toBe(url);
    expect(JSON.stringify(entries[3].body)).toContain(replayed);
  });
}

test.skipIf(spawnSync('python3', ['-V']).status !== 0)("a client in Python's standard library plays the script", () => {
  const { run } = play(['python3', 'stdlib.py'], { PYTHONUTF8: '1' });
  expect(run.requests.map(({ prefix }) => prefix)).toEqual(['first', 'extends', 'extends', 'extends']);
});
