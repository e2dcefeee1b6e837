// A snapshot names its scenario by a path from its own folder.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, cost, diff, simulate } from '../../src/index';
import { folderWith, wirecheck } from '../support/cli';
import { shop } from './shop';

async function project() {
  const failing = { expect: [{ max_prompt_tokens: 1 }], prices: { '*': { input: 1000, cache_read: 100 } } };
  const folder = folderWith({ 'shop.scenario.json': { ...shop(), ...failing } });
  const scenario = join(folder, 'shop.scenario.json');
  await simulate(scenario, { snapshot: join(folder, 'wire'), update: true });
  const file = join(folder, 'wire/shop.openai-gpt-5.6.wire');
  return { scenario, file, content: readFileSync(file, 'utf8') };
}

const rulesIn = ({ runs }) => runs[0].findings.flatMap(({ rule, severity }) => (severity === 'info' ? [] : rule));

test('check says so when it cannot find the scenario of a snapshot that is not a file', async () => {
  const { scenario, file, content } = await project();
  const piped = (...args: string[]) =>
    JSON.parse(wirecheck(['check', '-', '--format', 'json', ...args], { input: content }).stdout);
  expect(rulesIn(await check(file))).toEqual(['expectation-failed']);
  expect(rulesIn(piped('--scenario', scenario))).toEqual(['expectation-failed']);
  expect(rulesIn(piped())).toEqual(['unmatched-name']);
  expect(rulesIn(await check({ name: 'old', content }))).toEqual(['unmatched-name']);
});

test('diff judges such a snapshot with the scenario of the other side', async () => {
  const { scenario, file, content } = await project();
  const same = { changes: [], introduced: [], resolved: [] };
  const held = { name: 'old', content };
  expect([await diff(held, file), await diff(file, held), await diff(held, scenario)]).toMatchObject([
    same,
    same,
    same,
  ]);
  expect(JSON.parse(wirecheck(['diff', '-', file, '--format', 'json'], { input: content }).stdout)).toMatchObject(same);
});

test('so a budget that only the piped side breaks is introduced', async () => {
  const snapshotOf = async (instructions: string) => {
    const folder = folderWith({
      'shop.scenario.json': { ...shop(), instructions, expect: [{ max_prompt_tokens: 3000 }] },
    });
    await simulate(join(folder, 'shop.scenario.json'), { snapshot: folder, update: true });
    return join(folder, 'shop.openai-gpt-5.6.wire');
  };
  const [lean, wordy] = [await snapshotOf('Help.'), await snapshotOf('Help them. '.repeat(3000))];
  const { introduced } = await diff(lean, { name: 'new', content: readFileSync(wordy) });
  expect(introduced.map(({ rule }) => rule)).toContain('expectation-failed');
});

test("cost takes the prices of a snapshot's scenario, protects that file, and says when it is gone", async () => {
  const { scenario, file } = await project();
  const priced = await cost(file, { scenario });
  expect(await cost(file)).toEqual(priced);
  await expect(cost(file, { outputs: [scenario] })).rejects.toThrow(/not be overwritten/);
  rmSync(scenario);
  const { layouts, notes } = await cost(file);
  expect(layouts[0].bill.usd).toBeLessThan(priced.layouts[0].bill.usd / 100);
  expect(notes).toContainEqual(expect.stringContaining('its prices were not applied'));
});
