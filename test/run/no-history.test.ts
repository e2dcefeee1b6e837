import { expect, test } from 'vitest';
import { type ScenarioFile, scriptedFetch } from '../../src';
import { faultsIn, functionTool, RESPONSES } from './support';

const DESK = { instructions: 'You run the desk of a bike shop.', tools: [functionTool('get_order')] };
const GUARD = { instructions: 'Classify whether this text is harmful.' };

async function faultsOf(questions: string[], { forgets = false, guarded = false }, scenario?: ScenarioFile) {
  const script = scriptedFetch(scenario);
  const ask = async (head: object, input: object[]) => {
    const body = JSON.stringify({ model: 'gpt-5', ...head, input });
    return (await (await script.fetch(RESPONSES, { method: 'POST', body })).json()).output;
  };
  const history: object[] = [];
  for (const content of questions) {
    const message = { role: 'user', content };
    if (guarded) await ask(GUARD, [message]);
    history.push(message, ...(await ask(DESK, forgets ? [message] : [...history, message])));
  }
  return faultsIn(await script.report()).filter((fault) => fault.startsWith('script-mismatch'));
}

const QUESTIONS = ['Where is it?', 'When?', 'Why?'];

test('with no steps, an agent that never continues a conversation is named', async () => {
  expect(await faultsOf(QUESTIONS, { forgets: true })).toEqual(['script-mismatch/no-history#2']);
  expect(await faultsOf(QUESTIONS, { forgets: true, guarded: true })).toEqual(['script-mismatch/no-history#4']);
});

test('a guard that sees each turn alone is not', async () => {
  expect(await faultsOf(QUESTIONS, { guarded: true })).toEqual([]);
});

test('nor is one question that is asked again', async () => {
  expect(await faultsOf(['Where is it?', 'Where is it?'], { forgets: true })).toEqual([]);
});

test('a scenario of one turn says that the questions are separate', async () => {
  const steps = [{ user: 'Any question.' }, { say: 'Done.' }];
  expect(await faultsOf(QUESTIONS, { forgets: true }, { steps })).toEqual([]);
});
