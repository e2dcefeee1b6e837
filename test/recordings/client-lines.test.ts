import { expect, test } from 'vitest';
import { calls, python } from '../support/logs';
import { checkEntries, type Fields, findingsOf, turns, URLS, user } from '../support/traffic';

const GATEWAY = 'http://gateway.example/v1/chat/completions';
const fine = { model: 'gpt-5', messages: [user('Hi')] };
const faulty = { ...fine, stream_options: {} };

const options = (json_data: Fields, more?: Fields) =>
  `DEBUG Request options: ${python({ method: 'post', url: '/chat/completions', json_data, ...more })}`;
const sending = (url = URLS.chat) => `DEBUG Sending HTTP Request: POST ${url}`;
const answered = (status: string) => `DEBUG HTTP Response: POST ${URLS.chat} "${status}" Headers({'a': 'b'})`;
const [OK, BAD] = [answered('200 OK'), answered('400 Bad Request')];

async function verdictOn(lines: string[]) {
  const { runs } = await checkEntries(lines);
  return runs[0].findings
    .filter(({ rule }) => rule === 'invalid-request' || rule === 'partial-recording')
    .map(({ severity, cause, location }) => `${location?.line} ${severity} ${cause}`);
}

test.each([
  ["the vendor's rules hold at its host", [options(faulty), sending()], ['1 error conflicting-state']],
  ['and not at a gateway', [options({ ...faulty, model: 'qwen3' }), sending(GATEWAY)], []],
  ['and only warn at a guessed host', [options(faulty)], ['1 warning conflicting-state', '1 info host']],
  ['a 200 outranks them', [options(faulty), sending(), '{"msg":"other"}', OK], ['1 warning conflicting-state']],
  ['a 400 is a refusal', [options(fine), sending(), OK, options(fine), sending(), BAD], ['4 error provider-refused']],
  [
    'also after a timeout',
    [options(fine), sending(), 'DEBUG Encountered httpx.TimeoutException', options(fine), sending(), BAD],
    ['4 error provider-refused'],
  ],
  [
    'requests that overlap get their URLs, and no status',
    [options(fine), options(faulty), sending(), sending(), OK, BAD],
    ['2 error conflicting-state', '6 warning refused-request'],
  ],
])("in an SDK's log, %s", async (_, lines, findings) => {
  expect((await verdictOn(lines)).sort()).toEqual(findings.toSorted());
});

test.each([
  ['extra_json', (extra: Fields) => [options({ ...fine, verbosity: 'low' }, { extra_json: extra }), sending()]],
  ['extra_body', (extra: Fields) => [`calling ${python({ ...fine, verbosity: 'low', extra_body: extra })}`]],
])('settings under %s are part of the body', async (_, write) => {
  expect(await verdictOn(write({ stream_options: {} }))).toEqual(['1 error conflicting-state']);
});

test("of LiteLLM's copies of a call, only the curl command counts", async () => {
  const lines = calls().flatMap(({ body }) => [
    `10:00:00 - LiteLLM:DEBUG: utils.py:1 - litellm.completion(model='openai/m', messages=${python(body.messages)})`,
    `LiteLLM: Params passed to completion() ${python(body)}`,
    'curl -X POST \\',
    'https://api.deepseek.com/chat/completions \\',
    "-H 'accept: application/json' \\",
    `-d '${python(body)}'`,
  ]);
  const report = await checkEntries(lines);
  expect(report.runs[0].requests.map(({ line }) => line)).toEqual([6, 12, 18]);
  expect(JSON.stringify(report)).toContain('deepseek');
  expect(findingsOf(report)).toContainEqual(expect.stringContaining('18 error prefix-break tool-changed'));
});

test('source code is no request, but a prompt may quote it', async () => {
  const code = "create(model='gpt-5', messages=[{'role': 'user', 'content': question}])";
  const { runs, unreadable } = await checkEntries([
    `>       ${code}`,
    '  File "agent.py", line 3, in main',
    '    create(model="gpt-5",',
    '           messages=[{"role": "user", "content": "Hi"}])',
    `sent ${python({ ...fine, messages: [user(code)] })}`,
  ]);
  expect([unreadable, runs[0].requests.map(({ line }) => line)]).toEqual([[], [5]]);
});

test.each([
  ['after a stack', ['  File "agent.py", line 3, in main', '    main()'], `INFO     request ${JSON.stringify(fine)}`],
  ['after other JSON in bytes', [], `event=b'{"user":1}' body=${JSON.stringify(fine)}`],
  ['before a variable', [], `sent ${python(fine)} extra={'model': gpt}`],
  [
    "in the application's own words about LiteLLM",
    [],
    `calling litellm.completion(model=m) with ${JSON.stringify(fine)}`,
  ],
  ["in a record with a worker's role", [], JSON.stringify({ role: 'worker', arguments: fine })],
  ['with a quote in an extra key', [], `calling ${python({ ...fine, extra_body: { 'a"b': 1 } })}`],
  [
    "after LangChain's own objects",
    [JSON.stringify({ messages: [[{ lc: 1, id: ['langchain_core'], kwargs: {} }]] })],
    JSON.stringify(fine),
  ],
])('a request %s is read', async (_, before, line) => {
  const { runs, unreadable } = await checkEntries([...before, line]);
  expect([unreadable, runs[0].requests.map((row) => row.line)]).toEqual([[], [before.length + 1]]);
});

test('a request whose host the log lacks has not moved to another', async () => {
  const longer = { ...fine, messages: turns('Hi', 'Hello.', 'Brakes?') };
  const { runs } = await checkEntries([options(fine), sending(), OK, options(longer)]);
  expect(runs[0].requests.map(({ prefix }) => prefix)).toEqual(['first', 'extends']);
});

test("an application's own 200 excuses no refusal", async () => {
  const record = { level: 'info', status: 200, base_url: 'https://api.openai.com/v1', llm_request: faulty };
  expect(await verdictOn([JSON.stringify(record)])).toEqual(['1 error conflicting-state']);
});
