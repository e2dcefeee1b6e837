import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { check, cost, diff, formatReport, InputError, resolve, run, scriptedFetch, simulate } from 'wirecheck';
import 'wirecheck/vitest';
import { BREAKING_AGENT, faultsIn, MENDED_AGENT, SHOP } from '../run/support';
import { folderWith, ROOT } from '../support/cli';

const SCENARIO = {
  targets: ['openai:gpt-5.6', 'anthropic:claude-opus-4-8'],
  tools: [{ name: 'track', defer_loading: true }],
  capabilities: [{ id: 'refunds', tools: [{ name: 'refund' }] }],
  steps: [{ user: 'Hi' }, { load: 'refunds' }, { say: 'Ready.' }],
};

/** A project that has wirecheck installed. */
function projectWith(files: Record<string, string | object>) {
  const cwd = folderWith(files);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/wirecheck'), 'junction');
  for (const name of ['@types', 'vitest'])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name), 'junction');
  return (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8', env: {} });
}

test('resolve gives the search mode, the placements and the requests that simulate emits', async () => {
  const resolved = resolve(SCENARIO);
  expect(resolved).toMatchObject([
    { format: 'responses', search: 'server', placement: { searchable: 'deferred', gated: 'history' } },
    { format: 'anthropic', search: 'client', placement: { searchable: 'deferred', gated: 'deferred' } },
  ]);
  const emit = join(folderWith(), 'sent.jsonl');
  await simulate(SCENARIO, { emit });
  const emitted = readFileSync(emit, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(resolved.flatMap(({ requests }) => [...requests()])).toEqual(
    emitted.map(({ step, url, headers, body }) => ({ step, url, headers, body: JSON.stringify(body) })),
  );
});

test('check takes bodies as objects, and counts one that is given twice', async () => {
  const first = { model: 'gpt-4o', messages: [{ role: 'user', content: 'Where is order 1042?' }] };
  const messages = [
    ...first.messages,
    { role: 'assistant', content: 'It left today.' },
    { role: 'user', content: 'By air?' },
  ];
  const tools = [{ type: 'function', function: { name: 'track' } }];
  const kept = await check([
    first,
    first,
    { url: 'https://api.openai.com/v1/chat/completions', body: { ...first, messages } },
  ]);
  expect(kept).toMatchObject({ ok: true, runs: [{ source: 'requests', requests: [{}, {}, { prefix: 'extends' }] }] });
  const broken = await check([first, { ...first, tools, messages }]);
  expect(broken.runs[0].findings).toContainEqual(expect.objectContaining({ cause: 'tool-added', request: 2 }));
  await expect(check([{ no: 'request' }])).rejects.toThrow(InputError);
  await expect(check([])).rejects.toThrow('No recording or request was given.');
});

test('a fault in the input is an InputError', async () => {
  expect(() => resolve(SCENARIO, ['nobody:x'])).toThrow(InputError);
  expect(() => scriptedFetch({})).toThrow(/No steps/);
  await expect(run(SHOP, MENDED_AGENT, { cwd: join(ROOT, 'no-such-folder') })).rejects.toThrow(/no such folder/);
});

test('run leaves no signal handler behind', async () => {
  const before = process.listenerCount('SIGINT');
  expect(faultsIn(await run(SHOP, BREAKING_AGENT, { env: {} }))).toEqual(['prefix-break/tool-added#3']);
  expect(process.listenerCount('SIGINT')).toBe(before);
});

test('the scripted fetch serves a real client in this process', async () => {
  const script = scriptedFetch({ steps: [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'Bye' }, { say: 'Goodbye.' }] });
  const client = new OpenAI({ apiKey: 'dummy', baseURL: 'http://127.0.0.1:9/v1', fetch: script.fetch });
  const messages = [];
  for (const content of script.userTurns) {
    messages.push({ role: 'user', content });
    messages.push(await client.chat.completions.stream({ model: 'gpt-5', messages }).finalMessage());
  }
  expect(messages.map(({ content }) => content)).toEqual(['Hi', 'Hello.', 'Bye', 'Goodbye.']);
  expect(await script.report()).toPassWirecheck();
});

test("the matcher's failure message is the text report", async () => {
  const report = await simulate(SCENARIO, { targets: ['openai-chat:gpt-5'] });
  expect(report).not.toPassWirecheck();
  expect(() => expect(report).toPassWirecheck()).toThrow(formatReport(report));
});

test('the matcher refuses what is not a report, even when negated', () => {
  expect(() => expect(Promise.resolve()).not.toPassWirecheck()).toThrow(/"await" missing/);
});

test('the package loads with import and with require', () => {
  const use = `simulate(${JSON.stringify(SCENARIO)}).then(({ ok }) => console.log(ok, typeof run));`;
  const node = projectWith({
    'use.mjs': `import { run, simulate } from 'wirecheck'; ${use}`,
    'use.cjs': `const { run, simulate } = require('wirecheck'); ${use}`,
  });
  expect([node('use.mjs').stdout, node('use.cjs').stdout]).toEqual(['true function\n', 'true function\n']);
});

test('its types resolve from both kinds of module', () => {
  const use = `
    import { type Report, resolve, run, type SearchMode, simulate } from 'wirecheck';
    import { plan, profileOf } from 'wirecheck/resolver';
    export const report: Promise<Report> = run('a.json', ['node'], { timeout: 5 });
    // @ts-expect-error a search mode is no number
    export const wrong: number = resolve({ steps: [{ user: 'Hi' }] })[0].search;
    const scenario = { targets: ['openai:gpt-5'], steps: [{ user: 'Hi', attach: ['./a.png'] }] } as const;
    export const simulated: Promise<Report> = simulate([scenario] as const, { targets: scenario.targets });
    export const mode: SearchMode = plan(profileOf('openai:gpt-5'), [{ name: 'a', kind: 'gated' }] as const).search;
    // @ts-expect-error a step has no such key
    resolve({ steps: [{ usr: 'Hi' }] });`;
  const node = projectWith({
    'use.cts': use,
    'use.mts': `${use}\nimport { expect } from 'vitest';\nimport 'wirecheck/vitest';\nexpect(await report).toPassWirecheck({ verbose: true });`,
    'tsconfig.json': {
      compilerOptions: { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: ['node'] },
    },
  });
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'))).toMatchObject({ stdout: '', status: 0 });
});

test('scenario objects need a snapshot folder each, and are told so', async () => {
  const options = { snapshot: folderWith(), update: true };
  await expect(simulate([SCENARIO, { ...SCENARIO }, { ...SCENARIO }], options)).rejects.toThrow(
    'give each its own snapshot folder',
  );
});

test.each([
  ['failOn must be', () => simulate(SCENARIO, { failOn: 'warn' as never })],
  ['failOn must be', () => check('a.jsonl', { failOn: 'warn' as never })],
  ['failOn must be', () => diff(SCENARIO, SCENARIO, { failOn: 'warn' as never })],
  ['failOn must be', async () => scriptedFetch(SCENARIO, { failOn: 'warn' as never })],
  ['targets must be a list', () => simulate(SCENARIO, { targets: 'x' as never })],
  ['targets must be a list', () => cost(SCENARIO, { targets: 'x' as never })],
  ['targets must be a list', async () => resolve(SCENARIO, 'x' as never)],
  ['command must be a list', () => run(undefined, 'node x' as never)],
  ['no md format', async () => formatReport(await simulate(SCENARIO), 'md' as never)],
])('a wrong argument is an InputError: %s', async (words, call) => {
  await expect(call()).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(words) });
});
