// Each rendered body is compiled as a literal of the request type in its provider's own SDK.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli';
import { lastBody, mixed, REFUNDS, SEARCHABLE, tool } from '../support/scenarios';

const TYPES = `
import type Anthropic from '@anthropic-ai/sdk';
import type { ConverseRequest } from '@aws-sdk/client-bedrock-runtime';
import type { Content, Tool } from '@google/genai';
import type OpenAI from 'openai';
type Responses = OpenAI.Responses.ResponseCreateParamsNonStreaming;
type Chat = OpenAI.Chat.ChatCompletionCreateParamsNonStreaming;
type Messages = Anthropic.Beta.Messages.MessageCreateParamsNonStreaming;
type Gemini = { contents: Content[]; systemInstruction: Content; tools: Tool[] };
type Converse = Omit<ConverseRequest, 'modelId'>;
`.trim();

const NATIVES = ['web_search', 'code_execution'].map((native) => ({
  native,
  definitions: { 'openai-chat': null, bedrock: null },
}));

const scenario = (attach: string[], tool_search = 'auto') =>
  mixed({
    tool_search,
    tools: [tool('get_order', { strict: true }), SEARCHABLE, tool('get_tide', { defer_loading: true })],
    capabilities: [{ ...REFUNDS, tools: [...REFUNDS.tools, ...NATIVES] }],
    steps: [
      { user: 'Hi.', attach },
      { search: 'nothing' },
      { search: 'weather', finds: ['get_weather'], thinking: 'Hm.', text: 'One moment.' },
      { parallel: [{ load: 'refunds' }, { call: 'get_order', result: { a: 1 }, reveals: ['get_tide'] }] },
      { call: 'issue_refund', result: '', attach },
      { say: 'Done.' },
      { user: 'Thanks.' },
    ],
  });

const BODIES = [
  ['Responses', 'openai:gpt-5.6'],
  ['Responses', 'openai:gpt-5'],
  ['Responses', 'azure:gpt-5.6', 'client'],
  ['Responses', 'openai-compatible:gpt-5.6'],
  ['Chat', 'openai-chat:gpt-5.6'],
  ['Messages', 'anthropic:claude-opus-5-5'],
  ['Messages', 'anthropic:claude-opus-5-5', 'regex'],
  ['Messages', 'anthropic:claude-opus-4-8'],
  ['Messages', 'anthropic:claude-haiku-4-5'],
  ['Messages', 'anthropic:claude-sonnet-4-0'],
  ['Gemini', 'google:gemini-3-flash-preview'],
  ['Converse', 'bedrock:us.anthropic.claude-sonnet-4-6'],
];

/** For each type, a misspelling deep in the body that the compiler must notice. */
const SPOILERS = {
  Responses: ['"output":', '"outptu":'],
  Chat: ['"tool_call_id":', '"tool_callid":'],
  Messages: ['"tool_use_id":', '"tool_useid":'],
  Gemini: ['"functionResponse":', '"functionRespons":'],
  Converse: ['"toolUseId":', '"toolUseID":'],
};

test('rendered bodies have the types of the official SDKs, and spoiled ones do not', () => {
  const media = folderWith({ 'a.gif': 'GIF89a', 'a.pdf': '%PDF-1.4' });
  const files = BODIES.flatMap(([type, target, search], index) => {
    // Bedrock's client takes bytes where the wire has base64.
    const attach = type === 'Converse' ? [] : [join(media, 'a.gif'), join(media, 'a.pdf')];
    const body = JSON.stringify(lastBody(scenario(attach, search), target));
    const source = (literal: string) => `${TYPES}\n(${literal}) satisfies ${type};\n`;
    return [
      [`body${index}.ts`, source(body)],
      [`spoiled${index}.ts`, source(body.replace(...SPOILERS[type]))],
    ];
  });
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'preserve', types: [] };
  const cwd = folderWith({ ...Object.fromEntries(files), 'tsconfig.json': { compilerOptions } });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [compiler, '--pretty', 'false'], { cwd, encoding: 'utf8' });

  const errors = stdout.split('\n').filter((line) => /^\S/.test(line));
  expect(errors.filter((line) => !line.startsWith('spoiled'))).toEqual([]);
  const refused = new Set(errors.map((line) => line.split('(')[0]));
  expect(refused).toEqual(new Set(BODIES.map((_, index) => `spoiled${index}.ts`)));
});
