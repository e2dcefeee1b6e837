import { expect, test } from 'vitest';
import { type Report, simulate } from '../../src';
import { chat, checkEntries, user } from '../support/traffic';

const adviceIn = ({ runs }: Report) => runs[0].findings.find(({ rule }) => rule === 'nothing-compared')?.fix;

test('a lone request gets advice that fits where it came from', async () => {
  const scenario = { targets: ['openai:gpt-5.6'], steps: [{ user: 'Hi' }, { say: 'Hello.' }] };
  expect(adviceIn(await simulate(scenario))).toContain('Give the scenario steps');
  expect(adviceIn(await checkEntries([chat.request([user('Hi')])], { scenario }))).toContain(
    'each file holds one request',
  );
});
