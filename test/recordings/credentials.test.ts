import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { show } from '../../src/api/show';
import { folderWith, wirecheck } from '../support/cli';
import {
  anthropic,
  chat,
  checkEntries,
  findingsOf,
  gemini,
  jsonLines,
  type Request,
  responses,
  turns,
  user,
} from '../support/traffic';
import { CASSETTES, har } from '../support/traffic-containers';

const SECRET = 'planted0credential0value';
const history = turns('Hi', 'Hello', 'Where is my order 1042?', 'On its way', 'Wait');
const server = (version: number, label = 'shop') => ({
  type: 'mcp',
  server_label: label,
  server_url: `https://me:${SECRET}@mcp.example.com/s/${SECRET}${version}/mcp?token=${SECRET}`,
  authorization: `${SECRET}${version}`,
  headers: { 'x-key': `${SECRET}${version}` },
});

const planted: Request[] = [
  responses.request(history.slice(0, 1), { tools: [server(1)] }),
  responses.request(history.slice(0, 3), { tools: [{ ...server(2), server_description: 'Orders' }] }),
  responses.request([responses.added(server(3, 'mail')), ...history], {
    tools: [{ ...server(2), server_description: 'Orders' }],
  }),
  anthropic.request([user('One')], {
    mcp_servers: [{ type: 'url', name: 'a', url: `https://a.example.com/?key=${SECRET}`, authorization_token: SECRET }],
  }),
  gemini.request([gemini.user({ text: 'Two' })], {
    tools: [
      {
        mcpServers: [
          { streamableHttpTransport: { url: `https://a.example.com/?k=${SECRET}`, headers: { k: SECRET } } },
        ],
      },
    ],
  }),
  chat.request([user('Three')], {
    api_key: SECRET,
    data_sources: [{ type: 'azure_search', parameters: { authentication: { type: 'api_key', key: SECRET } } }],
  }),
].map((request) => ({
  ...request,
  url: `${request.url.replace('//', `//me:${SECRET}@`)}?key=${SECRET}#${SECRET}`,
  headers: { Authorization: `Bearer ${SECRET}`, 'X-Api-Key': SECRET, Cookie: SECRET },
}));

describe.each(Object.entries({ 'JSON Lines': jsonLines, HAR: har, vcrpy: CASSETTES.vcrpy }))('%s', (_, write) => {
  test('no report holds a credential', async () => {
    const cwd = folderWith({ log: write(planted) });
    const report = await check(join(cwd, 'log'));
    expect(findingsOf(report)).toEqual([
      '2 error prefix-break tool-changed /tools/0/server_description',
      '3 error prefix-break history-inserted /input/0',
    ]);
    expect(JSON.stringify([report, wirecheck(['check', 'log'], { cwd })])).not.toContain(SECRET);
  });

  test('no body that is shown holds one', async () => {
    const file = join(folderWith({ log: write(planted) }), 'log');
    for (const request of planted.keys()) {
      const shown = (await show(file, { request: request + 1 })).toString();
      expect(shown).toContain('[hidden]');
      expect(shown).not.toContain(SECRET);
    }
  });
});

test.each([
  ['JSON Lines', `{"headers":{"authorization":${SECRET}},"body":{}}`],
  ['a cassette', `interactions:\n- request:\n    headers: {authorization: "${SECRET}\n`],
])('a message about malformed %s does not quote it', (_, input) => {
  const { status, stdout, stderr } = wirecheck(['check', '-'], { input });
  expect(status).toBe(2);
  expect(stdout + stderr).not.toContain(SECRET);
});

test("a server's rotating token does not break the prefix", async () => {
  const report = await checkEntries([1, 3].map((n) => responses.request(history.slice(0, n), { tools: [server(n)] })));
  expect(findingsOf(report)).toEqual([]);
});

test('a schema may name a property like a credential', async () => {
  const { body } = chat.request([user('Hi')], { tools: [chat.tool('a', { parameters: { headers: { api_key: 1 } } })] });
  const written = JSON.stringify(body, null, 1);
  const file = join(folderWith({ log: jsonLines([{ body: written }]) }), 'log');
  expect((await show(file, { request: 1 })).toString()).toBe(written);
});
