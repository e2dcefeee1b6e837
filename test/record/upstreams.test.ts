// Only the choice of an upstream is tested here. Nothing is sent.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dotenvBaseUrls } from '../../src/agent/record/dotenv';
import { recordedEnvironment } from '../../src/agent/record/session';
import { parseUpstream, planUpstreams } from '../../src/agent/record/upstreams';
import { folderWith } from '../support/cli';

function planned(env: Record<string, string>, upstream?: string) {
  const { baseUrls } = planUpstreams(env, upstream ? parseUpstream(upstream) : undefined);
  return Object.fromEntries([...baseUrls].map(([name, { href }]) => [name, href]));
}

test("an unset variable leads to the provider's own address", () => {
  expect(planned({})).toMatchObject({
    OPENAI_BASE_URL: 'https://api.openai.com/v1',
    ANTHROPIC_BASE_URL: 'https://api.anthropic.com/',
    GOOGLE_GEMINI_BASE_URL: 'https://generativelanguage.googleapis.com/',
    OPENROUTER_BASE_URL: 'https://openrouter.ai/api/v1',
    GROQ_BASE_URL: 'https://api.groq.com/',
    GROQ_API_BASE: 'https://api.groq.com/openai/v1',
  });
});

test('an address that depends on the account or the region is never guessed', () => {
  expect(Object.keys(planned({})).filter((name) => /AZURE|VERTEX|MOONSHOT|DASHSCOPE|BEDROCK/.test(name))).toEqual([]);
  expect(planned({ AZURE_OPENAI_ENDPOINT: 'https://mine.example' }).AZURE_OPENAI_ENDPOINT).toBe(
    'https://mine.example/',
  );
});

test("Azure's client would take its key to OpenAI's base URL, so that stays unset beside Azure's variables", () => {
  const openaiIn = ({ baseUrls }) => [...baseUrls.keys()].filter((name) => name.startsWith('OPENAI'));
  const azure = { AZURE_OPENAI_ENDPOINT: 'https://mine.example' };
  for (const plan of [
    planUpstreams(azure),
    planUpstreams({ AZURE_OPENAI_API_KEY: 'dummy' }),
    planUpstreams({}, undefined, [{ name: 'AZURE_OPENAI_ENDPOINT', value: 'https://mine.example', file: 'live.env' }]),
  ])
    expect([openaiIn(plan), plan.notices[0]]).toEqual([[], expect.stringContaining('OPENAI_BASE_URL')]);
  expect(openaiIn(planUpstreams({ ...azure, OPENAI_BASE_URL: 'https://a.example/v1' }))).toEqual(['OPENAI_BASE_URL']);
});

test("the user's base URL wins, and its twin is not pointed at the provider", () => {
  const plan = planned({ OPENAI_BASE_URL: 'https://gateway.example/team/v1' });
  expect(plan.OPENAI_BASE_URL).toBe('https://gateway.example/team/v1');
  expect(plan).not.toHaveProperty('OPENAI_API_BASE');
});

test("a variable of any name counts if it holds a provider's address or the upstream's", () => {
  const env = { LLM: 'https://api.x.ai/v1', LOCAL: 'http://127.0.0.1:9/v1', DOCS: 'https://docs.x.ai/' };
  expect(Object.keys(planned(env)).filter((name) => name in env)).toEqual(['LLM']);
  expect(Object.keys(planned(env, 'http://127.0.0.1:9')).filter((name) => name in env)).toEqual(['LLM', 'LOCAL']);
});

test('an upstream takes every origin, and keeps each path', () => {
  const plan = planned({ OPENAI_BASE_URL: 'https://gateway.example:8443/team/v1' }, 'http://127.0.0.1:9/v1');
  expect(new Set(Object.values(plan).map((url) => new URL(url).origin))).toEqual(new Set(['http://127.0.0.1:9']));
  expect(plan.OPENAI_BASE_URL).toBe('http://127.0.0.1:9/team/v1');
});

test.each(['localhost:8080', 'ftp://a.example', 'https://a.example/team', 'https://me:pw@a.example'])(
  '%s is no upstream',
  (text) => {
    expect(() => parseUpstream(text)).toThrow('must be an origin');
  },
);

test('Bedrock, and a value that is no URL, are left alone with a notice', () => {
  const env = {
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: 'https://bedrock-runtime.us-east-1.amazonaws.com',
    OPENAI_BASE_URL: 'https://$HOST/v1',
  };
  expect(Object.keys(planned(env)).filter((name) => /^(AWS|OPENAI)/.test(name))).toEqual([]);
  expect(planUpstreams(env).notices).toEqual([
    expect.stringContaining('OPENAI_BASE_URL'),
    expect.stringContaining('signed'),
  ]);
});

test('only unset base URLs are taken from a dotenv file', () => {
  const folder = folderWith({
    '.env':
      '\ufeffOPENAI_BASE_URL="https://a.example/v1"\r\nOPENAI_API_KEY=dummy\r\nXAI_BASE_URL=https://b.example\r\n',
  });
  expect(dotenvBaseUrls([], folder, { XAI_BASE_URL: 'https://c.example' })).toEqual([
    { name: 'OPENAI_BASE_URL', value: 'https://a.example/v1', file: join(folder, '.env') },
  ]);
});

test.each([
  ['.env', 'https://a.example/v1', undefined, undefined],
  ['.env.local', 'https://a.example/v1', undefined, undefined],
  ['.env', 'https://api.openai.com/v1', undefined, 'https://api.openai.com/v1'],
  ['.env', '$GATEWAY', 'http://127.0.0.1:1', 'http://127.0.0.1:1/v1'],
  ['.env', '', undefined, 'https://api.openai.com/v1'],
  ['.env', 'https://a.example/team/v1', 'http://127.0.0.1:1', 'http://127.0.0.1:1/team/v1'],
])('%s never chooses where a key goes: %j, with the upstream %s', (file, value, upstream, expected) => {
  const inFiles = dotenvBaseUrls([], folderWith({ [file]: `OPENAI_BASE_URL=${value}` }), {});
  const { baseUrls } = planUpstreams({}, upstream ? parseUpstream(upstream) : undefined, inFiles);
  expect(baseUrls.get('OPENAI_BASE_URL')?.href).toBe(expected);
});

test('a provider is left alone if a dotenv file that the command may load gives it another address', () => {
  const folder = folderWith({
    '.env': 'OPENAI_BASE_URL=https://a.example/v1',
    'app/live.env': 'XAI_BASE_URL=https://b.example/v1',
    'app/src/.env': 'GROQ_BASE_URL=https://c.example',
    'app/src/agent.js': '',
  });
  const inFiles = dotenvBaseUrls(['node', '--env-file=live.env', 'src/agent.js'], join(folder, 'app'), {});
  const { baseUrls, notices } = planUpstreams({}, undefined, inFiles);
  expect([...baseUrls.keys()].filter((name) => /^(OPENAI|XAI|GROQ)/.test(name))).toEqual([]);
  expect(baseUrls.has('ANTHROPIC_BASE_URL')).toBe(true);
  expect(notices).toHaveLength(3);
});

test("loopback joins the user's exemptions from a proxy", () => {
  expect(recordedEnvironment({ NO_PROXY: 'corp.example' }, []).NO_PROXY).toBe('corp.example,127.0.0.1');
});
