import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, scriptedFetch } from '../../src/index';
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

test('a warm-up and side calls get answers of their own shape, and use up no step', async () => {
  const { fetch } = scriptedFetch({ steps: [{ user: 'Hi.' }, { call: 'get_order' }, { say: 'Sent.' }] });
  const schema = { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] };
  const tool = (name: string) => ({ type: 'function', name, parameters: schema });
  async function lastStep(fields: object) {
    const body = JSON.stringify({ model: 'gemini-3.8-flash', input: 'Hi.', ...fields });
    const response = await fetch('https://generativelanguage.googleapis.com/v1beta/interactions', {
      method: 'POST',
      body,
    });
    return (await response.json()).steps.at(-1);
  }
  const tools = [tool('get_order')];
  const tool_choice = { allowed_tools: { mode: 'any', tools: ['name_chat'] } };
  const titled = { title: expect.any(String) };

  expect((await lastStep({ tools, generation_config: { max_output_tokens: 1 } }))?.type).not.toBe('function_call');
  expect(await lastStep({ tools: [tool('name_chat')], generation_config: { tool_choice } })).toMatchObject({
    name: 'name_chat',
    arguments: titled,
  });
  const structured = await lastStep({ response_format: { type: 'text', mime_type: 'application/json', schema } });
  expect(JSON.parse(structured.content[0].text)).toEqual(titled);
  expect(await lastStep({ tools })).toMatchObject({ type: 'function_call', name: 'get_order' });
});
