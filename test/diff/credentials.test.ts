import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, diff, formatReport, simulate } from '../../src';
import { show } from '../../src/api/show';
import { type AnyReport, REPORT_FORMATS } from '../../src/report';
import { functionTool, stage } from '../run/support';
import { folderWith } from '../support/cli';
import { anthropic, gemini, jsonLines, responses, turns, user } from '../support/traffic';

const SECRET = 'planted0credential0value';
const address = (version: number) => `https://me:${SECRET}@v${version}.example.com/s/${SECRET}/mcp?token=${SECRET}`;
const server = (version: number, server_label = 'shop') => ({
  type: 'mcp',
  server_label,
  server_description: `Version ${version}`,
  server_url: address(version),
  authorization: SECRET + version,
  headers: { 'x-key': SECRET + version },
});
const mcpServers = (version: number) => [
  { type: 'url', name: 'shop', url: address(version), authorization_token: SECRET + version },
];

const inEveryFormat = (report: AnyReport) =>
  REPORT_FORMATS.map((format) => formatReport(report, format, { verbose: true })).join('\n');

function writtenTo(folder: string) {
  const snapshots = readdirSync(join(folder, 'wire')).map((name) => join('wire', name));
  return ['emitted.jsonl', ...snapshots].map((name) => readFileSync(join(folder, name), 'utf8'));
}
const outputsIn = (folder: string) => ({ emit: join(folder, 'emitted.jsonl'), snapshot: join(folder, 'wire') });

const TRAFFIC = {
  Responses: (version: number) => [
    responses.request([user('Hi')], { tools: [server(version)] }),
    responses.request([...turns('Hi', 'Hello', 'Bye'), responses.added(server(version, 'mail'))], {
      tools: [server(version + 1), server(version, `new${version}`)],
    }),
  ],
  Anthropic: (version: number) => [anthropic.request([user('Hi')], { mcp_servers: mcpServers(version) })],
  Gemini: (version: number) => [
    gemini.request([gemini.user({ text: 'Hi' })], {
      tools: [
        {
          mcpServers: [
            { name: `v${version}`, streamableHttpTransport: { url: address(version), headers: { k: SECRET } } },
            { name: 'bare', streamableHttpTransport: { url: address(version) } },
          ],
        },
      ],
    }),
  ],
};

test.each(Object.entries(TRAFFIC))('no report on %s traffic holds a credential, in any format', async (_, traffic) => {
  const log = (version: number) => ({
    name: 'log',
    content: jsonLines(
      traffic(version).map(({ url, body }) => ({
        url: `${url.replace('//', `//me:${SECRET}@v${version}.`)}?key=${SECRET}`,
        headers: { Authorization: `Bearer ${SECRET}`, 'X-Api-Key': SECRET + version },
        body,
      })),
    ),
  });
  const compared = await diff(log(1), log(2), { bytes: true });
  expect(compared.changes.length).toBeGreaterThan(1);
  expect(inEveryFormat(compared) + inEveryFormat(await check(log(1)))).not.toContain(SECRET);
});

test("nothing that is kept of an agent's run holds a credential", async () => {
  const steps = [{ user: 'Hi' }, { call: 'get_order' }, { say: 'Found.' }];
  const folder = folderWith();
  for (const version of [1, 2]) {
    const agent = stage({ steps }, [functionTool('get_order'), server(version)], {
      ...outputsIn(folder),
      update: version === 1,
    });
    agent.headers.authorization = `Bearer ${SECRET}`;
    await agent.turn('Hi');
    await agent.post(agent.request(), `https://api.openai.com/v1/responses?key=${SECRET}`);
    const report = await agent.report();
    expect(report.ok).toBe(version === 1);
    expect(inEveryFormat(report)).not.toContain(SECRET);
  }
  for (const text of writtenTo(folder))
    expect([text.includes('[hidden]'), text.includes(SECRET)]).toEqual([true, false]);
});

test('nor does anything that is kept of a simulation', async () => {
  const folder = folderWith();
  for (const version of [1, 2]) {
    const scenario = {
      targets: [{ model: 'anthropic:claude-opus-4-8', settings: { mcp_servers: mcpServers(version) } }],
      steps: [{ user: 'Hi' }, { say: 'Hello.' }, { user: 'Bye' }, { say: 'Bye.' }],
    };
    const file = join(folder, 'shop.scenario.json');
    writeFileSync(file, JSON.stringify(scenario));
    const report = await simulate(file, { ...outputsIn(folder), update: version === 1 });
    expect(inEveryFormat(report) + (await show(file, { request: 1 }))).not.toContain(SECRET);
    expect((await diff(join(folder, 'wire'), file)).ok).toBe(version === 1);
  }
  for (const text of writtenTo(folder))
    expect([text.includes('[hidden]'), text.includes(SECRET)]).toEqual([true, false]);
});
