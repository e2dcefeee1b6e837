import { expect, test } from 'vitest';
import { hideCredentials, safeUrl } from '../../src/wire/credentials';
import { chat, checkEntries, findingsOf, turns } from '../support/traffic';

const SECRET = 'hunter2';
const KEY = 'f3a9c1d27b8e4f60a5d4';

test.each([
  ...['azure_ad_token', 'client_secret', 'vertex_credentials', 'aws_access_key_id', 'langfuse_secret_key'],
  ...['apiKey', 'X-API-KEY', 'accessToken', 'db_password', 'Authorization', 'extra_headers', 'cookie', 'key'],
  ...['litellm_key', 'watsonx_token', 'token', 'api_keys', 'private_key_pem', 'connectionString', 'basic_auth'],
  ...['access_token_v2', 'OPENAI_KEY_PROD', 'github_token_prod', 'client_assertion', 'extra_query'],
])('%s is hidden wherever it stands outside the prompt', (name) => {
  const field = { [name]: SECRET };
  const bodies = [
    field,
    { extra_body: { fallbacks: [field] } },
    { metadata: { input: field, content: field } },
    { tools: [{ type: 'mcp', ...field }] },
    { messages: [{ role: 'user', content: 'Hi', ...field }] },
    { messages: [{ role: 'system', content: [{ type: 'tool_addition', tool: { definition: field } }] }] },
    { input: [{ type: 'tool_search_result', result: [field] }] },
  ];
  expect(JSON.stringify(bodies.map(hideCredentials))).not.toContain(SECRET);
});

test('a key is hidden by its shape under any name, and an address loses its secrets', () => {
  const body = { note: `use sk-proj-${KEY} today`, api_base: `https://me:${SECRET}@llm.example/${KEY}/v1?k=${SECRET}` };
  expect(hideCredentials(body)).toEqual({ note: 'use [hidden] today', api_base: 'https://llm.example/[hidden]/v1' });
});

test('a secret is hidden in a string of JSON, in a list of names and values, and in an address amid words', () => {
  const body = {
    config: `{"api_key": "${SECRET}", "region": "eu"}`,
    env: [
      { name: 'OPENAI_API_KEY', value: SECRET },
      { name: 'REGION', value: 'eu' },
    ],
    note: `see postgres://me:${SECRET}@db.example/shop now`,
  };
  expect(hideCredentials(body)).toEqual({
    config: '{"api_key":"[hidden]","region":"eu"}',
    env: [
      { name: 'OPENAI_API_KEY', value: '[hidden]' },
      { name: 'REGION', value: 'eu' },
    ],
    note: 'see postgres://me:[hidden]@db.example/shop now',
  });
});

test("the prompt and the providers' harmless fields stay as they are", () => {
  const own = { headers: { api_key: `sk-${KEY}` }, url: `https://shop.example/${KEY}?page=2` };
  const body = {
    max_tokens: 100,
    thinking: { budget_tokens: 1024 },
    prompt_cache_key: 'support',
    continuation_token: 'next',
    include_credentials: false,
    tools: [
      { name: 'get', description: own.url, input_schema: own, input_examples: [own] },
      { functionDeclarations: [{ parameters_json_schema: own, responseJsonSchema: own }] },
      { type: 'mcp_toolset', configs: { create_token: { defer_loading: true } } },
      { type: 'file_search', filters: { type: 'eq', key: 'author', value: 'Ibsen' } },
    ],
    json_schema: { type: 'object', properties: own },
    generationConfig: { responseSchema: own },
    messages: [{ content: [{ text: `sk-${KEY}` }, { input: own }, { source: own }, { image_url: own }] }],
    input: [
      { type: 'function_result', result: own },
      { type: 'computer_call', action: { type: 'keypress', keys: ['ENTER'] } },
    ],
  };
  expect(hideCredentials(body)).toBe(body);
});

test.each([
  [`https://gateway.example/${KEY}/openai/v1/responses`, 'https://gateway.example/[hidden]/openai/v1/responses'],
  ['https://g.example/0b1e5c7a-93d4-4e2f-8a61-5f0c2d9b7e13/v1/messages', 'https://g.example/[hidden]/v1/messages'],
  ['https://g.example/sk-short/v1/messages', 'https://g.example/[hidden]/v1/messages'],
  ['https://g.example/key/plain/v1/messages', 'https://g.example/key/[hidden]/v1/messages'],
  ['https://g.example/qWeRtYuIoP/v1/messages', 'https://g.example/[hidden]/v1/messages'],
  [`/${KEY}/v1/messages`, '/[hidden]/v1/messages'],
  ['https://me:pa/ss?wo#rd@g.example:8443/v1/messages', 'https://g.example:8443/v1/messages'],
  ['https://me@work.example:pass@g.example/v1', 'https://g.example/v1'],
])('%s is shown as %s', (url, shown) => {
  expect(safeUrl(url)).toBe(shown);
  expect(safeUrl(shown)).toBe(shown);
});

test.each([
  'https://x.openai.azure.com/openai/deployments/Gpt4o_EastUS2/chat/completions?api-version=2024-10-21',
  'https://aiplatform.googleapis.com:443/v1beta1/projects/123456789012/locations/us-east5/publishers/anthropic/models/claude-opus-4-5@20251101:streamRawPredict',
  'https://bedrock-runtime.<AWS_REGION>.amazonaws.com/model/arn:aws:bedrock:us-east-1:1:application-inference-profile/k3j9x2m1q8z7/converse',
  'https://x.cloud.databricks.com/serving-endpoints/databricks-meta-llama-3-1-70b-instruct/invocations',
  'https://dashscope-intl.aliyuncs.com/compatible-mode/v1/chat/completions',
  'http://[::1]:8000/AzureOpenAI/v1/messages/count_tokens',
])('%s holds no secret', (url) => {
  expect(safeUrl(url)).toBe(url);
});

test('a secret that the cache is keyed on is compared, and not shown', async () => {
  const history = turns('Where is my bicycle?', 'In Tromsø.', 'When will it come?');
  const report = await checkEntries([1, 3].map((n) => chat.request(history.slice(0, n), { cache_salt: SECRET + n })));
  expect(findingsOf(report)).toEqual(['2 warning prefix-break setting-changed /cache_salt']);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});
