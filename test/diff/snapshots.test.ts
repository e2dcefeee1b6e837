import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { diff } from '../../src/api/diff';
import { show } from '../../src/api/show';
import { simulate } from '../../src/api/simulate';
import { snapshotCaptures } from '../../src/recordings/snapshot';
import { SnapshotWriter } from '../../src/snapshots/writer';
import { folderWith, ROOT, wirecheck } from '../support/cli';
import { shop } from './shop';

const TARGETS = [
  'openai:gpt-5.6',
  'moonshot:kimi-k3',
  'anthropic:claude-opus-4-8',
  'google:gemini-3-pro',
  'bedrock:claude-sonnet-4-6',
];

function project(scenario = shop(), files = {}) {
  const folder = folderWith({ 'shop.scenario.json': scenario, ...files });
  const [path, snapshot] = [join(folder, 'shop.scenario.json'), join(folder, 'wire')];
  const run = async (options = {}) => {
    const { runs } = await simulate(path, { snapshot, ...options });
    return runs.flatMap(({ findings }) => findings.filter(({ rule }) => rule === 'snapshot-changed'));
  };
  return { folder, path, snapshot, run, file: join(snapshot, 'shop.openai-gpt-5.6.wire') };
}

test('a missing snapshot fails and is not written, unless --update is given', async () => {
  const { folder, run } = project();
  expect(await run()).toMatchObject([{ cause: 'missing', severity: 'error' }]);
  expect(readdirSync(folder)).toEqual(['shop.scenario.json']);
  expect([await run({ update: true }), await run()]).toEqual([[], []]);
});

test('show and diff rebuild the exact bodies, for every format', async () => {
  const { path, snapshot, run } = project(shop(TARGETS));
  await run({ update: true });
  for (const target of TARGETS) {
    const file = join(snapshot, `shop.${target.replace(':', '-')}.wire`);
    for (const request of [1, 3, 5])
      expect(await show(file, { request })).toEqual(await show(path, { request, target }));
  }
  expect(await diff(snapshot, path, { bytes: true })).toMatchObject({
    ok: true,
    changes: [],
    introduced: [],
    resolved: [],
  });
});

test('any sequence of bodies survives the round trip', () => {
  const element = fc.oneof(
    fc.constantFrom({ role: 'user' }, { functionDeclarations: [1, 2] }, 'a fairly long repeated element'),
    fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
  );
  const list = fc.array(element, { maxLength: 6 });
  const body = fc.record(
    { model: fc.string(), tools: list, toolConfig: fc.record({ tools: list }), messages: list },
    { requiredKeys: [] },
  );
  const text = fc
    .tuple(body, fc.constantFrom(0, 0, 1, '\r\n'))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 6 }), (bodies) => {
      const writer = new SnapshotWriter({ scenario: 's', by: 'run' });
      for (const sent of bodies) writer.add({ body: Buffer.from(sent) });
      expect([...snapshotCaptures(writer.text())].map((capture) => capture.body.toString())).toEqual(bodies);
    }),
  );
});

test('a snapshot grows linearly with the conversation', async () => {
  const sizeFor = async (turns: number) => {
    const scenario = shop(['bedrock:claude-sonnet-4-6']);
    scenario.steps = [
      { user: 'Go.' },
      ...Array.from({ length: turns }, (_, i) => ({ call: 'get_order', result: `${i} `.repeat(50) })),
    ];
    const { snapshot, run } = project(scenario);
    await run({ update: true });
    return statSync(join(snapshot, readdirSync(snapshot)[0])).size;
  };
  expect(await sizeFor(80)).toBeLessThan(2.1 * (await sizeFor(40)));
});

test('a changed tool changes one line', async () => {
  const { path, file, run } = project();
  await run({ update: true });
  const before = readFileSync(file, 'utf8').split('\n');
  writeFileSync(path, JSON.stringify(shop()).replace('Does get_stock', 'Checks get_stock'));
  expect(await run()).toMatchObject([
    { cause: 'different', request: 1, pointer: '/tools/3', message: expect.stringContaining('get_stock') },
  ]);
  await run({ update: true });
  expect(
    readFileSync(file, 'utf8')
      .split('\n')
      .filter((line, i) => line !== before[i]),
  ).toEqual([expect.stringContaining('Checks get_stock')]);
});

test('a checkout with CRLF and a byte-order mark still matches', async () => {
  const { file, run } = project();
  await run({ update: true });
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await run()).toEqual([]);
});

test('only snapshots of targets that the scenario lost are removed', async () => {
  const { folder, path, snapshot, run } = project(shop(TARGETS.slice(0, 2)), {
    'wire/shop.notes.wire': 'mine',
    'other.scenario.json': shop(),
  });
  await simulate([path, join(folder, 'other.scenario.json')], { snapshot, update: true });
  writeFileSync(path, JSON.stringify(shop()));
  expect(await run({ targets: [TARGETS[0]] })).toEqual([]);
  expect(await run()).toMatchObject([{ cause: 'obsolete' }]);
  await run({ update: true });
  expect(readdirSync(snapshot)).toEqual(['other.openai-gpt-5.6.wire', 'shop.notes.wire', 'shop.openai-gpt-5.6.wire']);
});

test("a user's file with a snapshot's name is refused, and nothing is written", async () => {
  const { snapshot, file, run } = project(shop(TARGETS.slice(0, 2).reverse()), {
    'wire/shop.openai-gpt-5.6.wire': 'mine',
  });
  await expect(run({ update: true })).rejects.toThrow('not a wirecheck snapshot');
  expect([readdirSync(snapshot).length, readFileSync(file, 'utf8')]).toEqual([1, 'mine']);
});

test('two scenarios of one name have a snapshot each, and the first keeps its name', async () => {
  const { folder, path, snapshot, run } = project(shop(), { 'b/shop.scenario.json': { ...shop(), instructions: 'B' } });
  const other = join(folder, 'b/shop.scenario.json');
  await run({ update: true });
  await simulate([other, path], { snapshot, update: true });
  expect(readdirSync(snapshot)).toEqual(['b-shop.openai-gpt-5.6.wire', 'shop.openai-gpt-5.6.wire']);
  expect([await run(), (await simulate(other, { snapshot })).ok]).toEqual([[], true]);
});

test("an update keeps a user's copy of a snapshot", async () => {
  const { snapshot, file, run } = project();
  await run({ update: true });
  writeFileSync(join(snapshot, 'mine.wire'), readFileSync(file));
  expect([await run(), await run({ update: true })]).toEqual([[], []]);
  expect(readdirSync(snapshot)).toContain('mine.wire');
});

test.each([
  ['a merge conflict', (text) => text.replace('@ 0 -0', '<<<<<<< HEAD'), /\.wire:6: the snapshot is damaged/],
  ['a cut-off file', (text) => text.slice(0, -5), /cut off/],
  ['a later version', (text) => text.replace('snapshot 1', 'snapshot 2'), /version 2; upgrade/],
])('%s is exit 2 with its place', async (_, damage, message) => {
  const { folder, file, run } = project();
  await run({ update: true });
  writeFileSync(file, damage(readFileSync(file, 'utf8')));
  const { status, stderr } = wirecheck(['simulate', 'shop.scenario.json', '--snapshot', 'wire'], { cwd: folder });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('a version 1 snapshot opens whole', async () => {
  const file = join(ROOT, 'test/diff/version-1.wire');
  const bodies = await Promise.all([1, 2, 3].map(async (request) => (await show(file, { request })).toString()));
  const tool = '{"name":"a_tool_with_a_long_name"}';
  expect(bodies).toEqual([
    `{"tools":[${tool}],"messages":[{"role":"user","content":"Hi"}]}`,
    '{"tools":[],"messages":[{"role":"user","content":"Hi"},\n{"role":"user"}]}',
    `{"tools":[${tool}],"messages":[{"role":"user","content":"Hi"},\n{"role":"user"}]}`,
  ]);
});

test('check judges a snapshot with the scenario that it names, and says if that is gone', async () => {
  const { path, snapshot, run } = project();
  await run({ update: true });
  const findings = async () =>
    (await check(snapshot)).runs[0].findings.flatMap(({ severity, rule }) =>
      severity === 'info' ? [] : `${severity} ${rule}`,
    );
  expect(await findings()).toEqual([]);
  const stricter = shop();
  stricter.capabilities[0].tools.push(stricter.tools.shift());
  writeFileSync(path, JSON.stringify(stricter));
  expect(await findings()).toEqual(['error gated-tool-exposed']);
  rmSync(path);
  expect(await findings()).toEqual(['warning unmatched-name']);
});
