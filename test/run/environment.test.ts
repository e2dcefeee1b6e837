import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { agentEnvironment, hostNamed, hostsToServe } from '../../src/agent/process/environment';
import { HOSTS } from '../../src/providers/hosts';
import { folderWith } from '../support/cli';

const URL = 'http://127.0.0.1:1';
const environmentFor = (own = {}, provider?: string, targets: string[] = [], command = ['node']) =>
  agentEnvironment(own, URL, hostsToServe(own, { provider, targetHosts: targets.map(hostNamed), command }));
const hostsWithKeys = (env) =>
  HOSTS.filter(({ variables }) => variables.keys.some((key) => env[key])).map(({ name }) => name);

test.each([
  ['nothing', environmentFor(), ['openai', 'anthropic', 'google']],
  ['a provider', environmentFor({ OPENAI_API_KEY: 'x', AWS_PROFILE: 'x' }, 'anthropic'), ['anthropic']],
  ['a provider by the name of its route', environmentFor({}, 'openai-chat'), ['openai']],
  ['an AWS variable', environmentFor({ AWS_PROFILE: 'test' }), ['openai', 'anthropic', 'google', 'bedrock']],
  ['an empty AWS variable', environmentFor({ AWS_PROFILE: '' }), ['openai', 'anthropic', 'google']],
  ['a target', environmentFor({}, undefined, ['bedrock']), ['openai', 'anthropic', 'google', 'bedrock']],
  ['a program that follows no base URL', environmentFor({}, undefined, [], ['sh', '-c', 'cd x && A=1 pi -p Hi']), []],
  [
    'one that follows two',
    environmentFor({ AWS_REGION: 'x' }, undefined, [], ['npx', '-y', 'opencode-ai@1']),
    ['openai', 'anthropic'],
  ],
  ['one behind launchers', environmentFor({}, undefined, [], ['timeout', '60s', 'npm', 'exec', '--', 'pi']), []],
  [
    'such a program in a prompt',
    environmentFor({}, undefined, [], ['node', 'a.js', 'What is pi']),
    ['openai', 'anthropic', 'google'],
  ],
])('a user who names %s gets dummy keys for no other host', (_, env, hosts) => {
  expect(hostsWithKeys(env)).toEqual(hosts);
});

test('nothing that makes a program choose a cloud is set unasked', () => {
  const env = environmentFor();
  expect([env.AWS_REGION, env.AWS_DEFAULT_REGION, env.AZURE_OPENAI_ENDPOINT]).toEqual([undefined, undefined, '']);
  expect(environmentFor({ AWS_REGION: 'eu-west-1' }).AWS_REGION).toBe('eu-west-1');
  expect(environmentFor({ AZURE_OPENAI_ENDPOINT: 'https://mine.example' }).AZURE_OPENAI_ENDPOINT).toBe(URL);
});

test("every host's keys are withheld and its base URLs replaced, whichever provider is named", () => {
  const names = HOSTS.flatMap(({ variables }) => [...variables.keys, ...Object.keys(variables.baseUrls)]);
  const own = Object.fromEntries([...names, 'ZAI_API_KEY', 'CODEX_API_KEY'].map((name) => [name, 'planted']));
  for (const provider of [undefined, 'groq'])
    expect(JSON.stringify(environmentFor(own, provider))).not.toContain('planted');
});

test("a host's address is redirected under any name, and other addresses are kept", () => {
  const own = {
    LLM_URL: 'https://openrouter.ai/api/v1',
    DB: 'https://db.azure.com',
    DOCS: 'https://docs.anthropic.com',
  };
  expect(environmentFor(own)).toMatchObject({ ...own, LLM_URL: `${URL}/openrouter/api/v1` });
});

test("gcloud's credentials are hidden where there are any, and only there", () => {
  const HOME = folderWith({ '.config/gcloud/application_default_credentials.json': '{}' });
  const valueIn = (own) => environmentFor(own).GOOGLE_APPLICATION_CREDENTIALS;
  expect([valueIn({ HOME }), valueIn({ HOME: folderWith(), GOOGLE_APPLICATION_CREDENTIALS: '/key.json' })]).toEqual([
    devNull,
    '',
  ]);
});

test('an unknown provider is refused', () => {
  expect(() => environmentFor({}, 'antropic')).toThrow('Did you mean "anthropic"?');
});
