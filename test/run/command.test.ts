import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_PROGRAMS } from '../../src/providers/agent-programs';
import { folderWith, LAUNCHER, ROOT, wirecheck } from '../support/cli';
import { BREAKING_AGENT, faultsIn, MENDED_AGENT, nodeScript, SHOP } from './support';

const runArgs = (command: string[], flags: string[] = []) => [
  'run',
  SHOP,
  '--format',
  'json',
  ...flags,
  '--',
  ...command,
];

test('the fixture agent breaks the cache, and its twin does not', () => {
  const broken = wirecheck(runArgs(BREAKING_AGENT));
  expect([broken.status, faultsIn(JSON.parse(broken.stdout))]).toEqual([1, ['prefix-break/tool-added#3']]);
  const mended = wirecheck(runArgs(MENDED_AGENT));
  expect([mended.status, faultsIn(JSON.parse(mended.stdout))]).toEqual([0, []]);
});

test('two runs give the same bytes, and check reaches the same verdicts on them', () => {
  const cwd = folderWith();
  const [first, second] = ['a.jsonl', 'b.jsonl'].map((file) =>
    wirecheck(runArgs(BREAKING_AGENT, ['--emit', file]), { cwd }),
  );
  expect(second.stdout).toBe(first.stdout);
  expect(readFileSync(join(cwd, 'b.jsonl'), 'utf8')).toBe(readFileSync(join(cwd, 'a.jsonl'), 'utf8'));
  const verdicts = (text: string) =>
    JSON.parse(text, (key, value) => (['source', 'origin', 'line', 'location'].includes(key) ? undefined : value));
  const checked = wirecheck(['check', 'a.jsonl', '--scenario', SHOP, '--format', 'json'], { cwd });
  expect(verdicts(checked.stdout)).toEqual(verdicts(first.stdout));
});

test.each([
  [['run', SHOP], /Give the command that starts the agent/],
  [runArgs(['']), /Give the command/],
  [runArgs(['no-such-program --flag']), /Cannot start "no-such-program --flag": no such program/],
  [runArgs([SHOP]), /Cannot start/],
  [runArgs(MENDED_AGENT, ['--timeout', 'soon']), /timeout must be a number/],
  [runArgs(MENDED_AGENT, ['--timeout', '1e12']), /timeout must be a number/],
  [
    runArgs(nodeScript('process.exit(3)')),
    /No LLM request arrived. The agent exited with code 3.*OPENAI_BASE_URL.*WIRECHECK_URL/s,
  ],
])('%j is exit 2, with a message and no file left behind', ([name, ...args], message) => {
  const cwd = folderWith();
  const { status, stdout, stderr } = wirecheck([name, '--emit', 'sent.jsonl', ...args], { cwd });
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, '', []]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("arguments reach the agent untouched, and its output stays out of the report's", () => {
  const { stdout, stderr } = wirecheck(
    runArgs([...nodeScript('console.log(process.argv.slice(1).join("|"))'), '$HOME', '; x', '--emit']),
  );
  expect(stderr.split('\n')[0]).toBe('$HOME|; x|--emit');
  expect(stdout).toBe('');
});

test('a reader that leaves early does not change the verdict', async () => {
  const child = spawn(process.execPath, [LAUNCHER, ...runArgs(MENDED_AGENT)], { env: {} });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

describe.skipIf(process.platform === 'win32')('the process tree', () => {
  /** Plays the whole script, starts a helper that ignores SIGTERM, prints its id, and then does `last`. */
  const lingering = (detached: boolean, last: string) =>
    nodeScript(`
      await import(${JSON.stringify(MENDED_AGENT[1])});
      const { spawn } = await import('node:child_process');
      const source = 'process.on("SIGTERM", () => {}); console.log(); setTimeout(() => {}, 50000)';
      const helper = spawn(process.execPath, ['-e', source], { detached: ${detached} });
      helper.stdout.once('data', () => { console.log(helper.pid); ${last} });`);

  async function expectEnded(pid: string) {
    expect(pid).toMatch(/^\d+\n$/);
    // Where nothing reaps orphans, an ended process stays listed as a zombie.
    const state = () => spawnSync('ps', ['-o', 'stat=', '-p', pid.trim()], { encoding: 'utf8' }).stdout.trim();
    await expect.poll(state, { timeout: 20_000 }).toMatch(/^(Z|$)/);
  }

  test('ends after a crash, and what was sent is reported', async () => {
    const { status, stdout, stderr } = wirecheck(runArgs(lingering(false, 'process.exit(7)')));
    expect([status, faultsIn(JSON.parse(stdout))]).toEqual([1, ['script-mismatch/agent-failed']]);
    await expectEnded(stderr);
  });

  test('ends at the timeout, even if the agent ignores SIGTERM', async () => {
    const { status, stdout, stderr } = wirecheck(
      runArgs(lingering(false, 'process.on("SIGTERM", () => {})'), ['--timeout', '6']),
    );
    expect([status, faultsIn(JSON.parse(stdout))]).toEqual([1, ['script-mismatch/timeout']]);
    await expectEnded(stderr);
  });

  test('ends on Ctrl-C, with a descendant that left the process group', async () => {
    const child = spawn(process.execPath, [LAUNCHER, ...runArgs(lingering(true, ''))], {
      env: { PATH: process.env.PATH },
    });
    const [pid] = await once(child.stderr, 'data');
    child.kill('SIGINT');
    const report = JSON.parse((await child.stdout.toArray()).join(''));
    expect(faultsIn(report)).toEqual(['script-mismatch/interrupted']);
    expect(report.runs[0].requests).toHaveLength(5);
    await expectEnded(String(pid));
  });
});

describe('credentials', () => {
  test('do not reach the agent', () => {
    const names = [
      ...[
        'OPENAI_API_KEY',
        'ANTHROPIC_AUTH_TOKEN',
        'ANTHROPIC_CUSTOM_HEADERS',
        'GEMINI_API_KEY',
        'AZURE_OPENAI_AD_TOKEN',
      ],
      ...[
        'OPENROUTER_API_KEY',
        'VERCEL_OIDC_TOKEN',
        'MY_OPENAI_KEY_2',
        'GOOGLE_APPLICATION_CREDENTIALS',
        'OPENAI_API_BASE',
      ],
      ...[
        'AWS_SECRET_ACCESS_KEY',
        'AWS_SESSION_TOKEN',
        'AWS_PROFILE',
        'AWS_WEB_IDENTITY_TOKEN_FILE',
        'AWS_CONTAINER_CREDENTIALS_FULL_URI',
      ],
    ];
    const env = {
      ...Object.fromEntries(names.map((name) => [name, `planted-${name}`])),
      https_proxy: 'http://user:planted@127.0.0.1:9',
      COPY: 'Bearer planted-OPENAI_API_KEY',
      UNNAMED: 'sk-planted-0123456789abcdef',
      DATABASE_URL: 'postgres://127.0.0.1/test',
    };
    const cwd = folderWith({
      '.env': 'GROQ_API_KEY=planted\nANTHROPIC_API_KEY=planted\nANTHROPIC_API_URL=planted\nOWN=filled\n',
    });
    const [node, ...script] = nodeScript('console.log(JSON.stringify(process.env))');
    const [printed] = wirecheck(runArgs([node, '--env-file=.env', ...script]), { env, cwd }).stderr.split('\n');
    expect(printed).not.toContain('planted');
    expect(JSON.parse(printed)).toMatchObject({
      OPENAI_API_KEY: 'wirecheck-dummy-key',
      OPENAI_API_BASE: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/v1$/),
      AWS_SHARED_CREDENTIALS_FILE: devNull,
      AWS_EC2_METADATA_DISABLED: 'true',
      DATABASE_URL: env.DATABASE_URL,
      OWN: 'filled',
    });
  });

  test('that the agent sends reach no report, no emitted file and no starter scenario', () => {
    const agent = nodeScript(`
      const input = [];
      for (const round of [1, 2]) {
        input.push({ role: 'user', content: 'Hi ' + round });
        const server = { type: 'mcp', server_label: 'm', server_url: 'https://mcp.example/?key=planted' + round, authorization: 'planted' };
        const response = await fetch(process.env.WIRECHECK_URL + '/planted/v1/responses?key=planted', {
          method: 'POST',
          headers: { authorization: 'Bearer planted', 'x-api-key': 'planted', cookie: 'planted' },
          body: JSON.stringify({ model: 'gpt-5', input, tools: [{ ...server, headers: { 'x-key': 'planted' } }] }),
        });
        input.push(...(await response.json()).output);
      }`);
    const cwd = folderWith();
    const { stdout, stderr } = wirecheck(runArgs(agent, ['--emit', 'sent.jsonl', '--report', 'text=report.txt']), {
      cwd,
    });
    wirecheck(['init', '--', ...agent], { cwd });
    expect(JSON.parse(stdout).runs[0].requests).toHaveLength(2);
    const files = ['sent.jsonl', 'report.txt', 'agent.scenario.json'].map((file) =>
      readFileSync(join(cwd, file), 'utf8'),
    );
    expect([stdout, stderr, ...files].join()).not.toContain('planted');
  });
});

/** Asks once for each line of its standard input. A second argument puts an id in its system text. */
const LINE_AGENT = `
  import { readFileSync } from 'node:fs';
  const input = [];
  const instructions = (process.argv[3] ? 'Session ' + crypto.randomUUID() + '. ' : '') + 'Be brief and kind. '.repeat(600);
  for (const content of readFileSync(0, 'utf8').trim().split('\\n')) {
    input.push({ role: 'user', content });
    const body = JSON.stringify({ model: 'gpt-5', instructions, input });
    input.push(...(await (await fetch(process.argv[2] + '/responses', { method: 'POST', body })).json()).output);
  }`;
const LINE_COMMAND = [process.execPath, 'agent.mjs', '{url}'];

test.each([
  [[], []],
  [['with-id'], ['shared-prefix/system-changed#3']],
])('with no scenario, an agent with %j is started twice on the same input, and gives %j', (words, faults) => {
  const cwd = folderWith({ 'agent.mjs': LINE_AGENT });
  const report = JSON.parse(
    wirecheck(['run', '--format', 'json', '--', ...LINE_COMMAND, ...words], { cwd, input: 'Hi\nMore\n' }).stdout,
  );
  expect(report.runs[0].requests.map(({ conversation }) => conversation)).toEqual([
    'main-1',
    'main-1',
    'main-2',
    'main-2',
  ]);
  expect(faultsIn(report)).toEqual(faults);
});

test('input that is never closed does not hold a repeated run up', async () => {
  const child = spawn(process.execPath, [LAUNCHER, ...runArgs(MENDED_AGENT, ['--repeat', '2'])], { env: {} });
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test("a folder runs each scenario's own command from its own folder, and one cut short spoils no other's snapshot", () => {
  const turns = (count: number) => Array.from({ length: count }, () => [{ user: 'Hi' }, { say: 'Yes.' }]).flat();
  const cwd = folderWith({
    'a/agent.mjs': LINE_AGENT,
    'a/long.scenario.json': { command: LINE_COMMAND, steps: turns(3) },
    'b/agent.mjs': LINE_AGENT,
    'b/right.scenario.json': { command: LINE_COMMAND, steps: turns(2) },
    'simulated.scenario.json': { targets: ['openai:gpt-5'], steps: turns(2) },
  });
  const args = ['run', '.', '--format', 'json', '--snapshot', 'wire', '--update'];
  const report = JSON.parse(wirecheck(args, { cwd, input: 'Hi\nMore\n' }).stdout);
  expect([report.runs.length, report.skipped_files, faultsIn(report)]).toEqual([2, 1, ['script-mismatch/steps-left']]);
  expect(readdirSync(join(cwd, 'wire'))).toEqual(['right.run.openai-gpt-5.wire']);
});

test.skipIf(process.platform === 'win32')(
  'a known program that sends nothing gets its recipe, as the docs have it',
  () => {
    const cwd = folderWith({ codex: '' });
    const { status, stderr } = wirecheck(['run', '--', 'sh', 'codex'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('openai_base_url={url}/v1')]);
    const docs = readFileSync(join(ROOT, 'docs/real-agents.md'), 'utf8');
    for (const { name, recipe } of AGENT_PROGRAMS) expect(docs).toContain([`# ${name}`, ...recipe].join('\n'));
  },
);

test("the library leaves its caller's standard input alone", () => {
  const caller = `require(${JSON.stringify(join(ROOT, 'dist/index.js'))})
    .run(${JSON.stringify(SHOP)}, ${JSON.stringify(MENDED_AGENT)}, { repeat: 2 })
    .then(() => process.stdin.pipe(process.stdout))`;
  expect(spawnSync(process.execPath, ['-e', caller], { input: 'mine', encoding: 'utf8', env: {} }).stdout).toBe('mine');
});

test('budgets and the table do not depend on the number of starts', () => {
  const agent = nodeScript(`
    const body = { model: 'gpt-5.6', instructions: 'Follow the policy of the shop. '.repeat(400), input: [] };
    for (const content of ['Hi', 'Bye']) {
      body.input.push({ role: 'user', content });
      const answer = await fetch(process.env.OPENAI_BASE_URL + '/responses', { method: 'POST', body: JSON.stringify(body) });
      body.input.push(...(await answer.json()).output);
    }`);
  const steps = [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'Bye' }, { say: 'Bye.' }];
  const cwd = folderWith({ 's.json': { steps, expect: [{ min_cached: 0.6, max_usd_per_1000: 1 }] } });
  const [once, thrice] = ['1', '3'].map((repeat) =>
    wirecheck(['run', 's.json', '--repeat', repeat, '--', ...agent], { cwd }).stdout.match(/\$\d+\.\d\d|[\d.]+%/g),
  );
  expect(once).toHaveLength(5);
  expect(thrice).toEqual(once);
});
