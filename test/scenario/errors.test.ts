import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/index';
import { mixed, REFUNDS, requestsOf, SEARCHABLE, tool } from '../support/scenarios';

function errorOf(text: string) {
  try {
    requestsOf(text);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error('The scenario was accepted.');
}

/** `at` is the text that the error's line and column must point at. */
function expectError(text: string, at: string, reason: string) {
  const { place, reason: given } = errorOf(text);
  expect(given).toBe(reason);
  const line = text.split('\n')[(place?.line as number) - 1] as string;
  expect(line.slice((place?.column as number) - 1).slice(0, at.length)).toBe(at);
}

const user = { user: 'Hi.' };
const steps = (...rest: object[]) => ({ steps: [user, ...rest] });
const target = (rest: object) => ({ targets: [{ model: 'openai:gpt-5.6', ...rest }] });
const withTool = (entry: unknown) => ({ tools: [SEARCHABLE, entry] });

// biome-ignore format: a table
const CASES: Record<string, [change: object, at: string, reason: string][]> = {
  shape: [
    [{ instruction: 'x' }, '"instruction":', 'Unknown key "instruction". Did you mean "instructions"?'],
    [steps({ cal: 'get_order' }), '"cal"', 'Unknown key "cal". Did you mean "call"?'],
    [steps({ call: 'get_order', arg: {} }), '"arg"', 'Unknown key "arg". Did you mean "args"?'],
    [steps({ call: 'get_order', load: 'refunds' }), '"load"', '"load" cannot go with "call". Give each an entry of its own.'],
    [steps({ text: 'Hm.' }), '{"text"', 'Expected one of the keys user, say, call, load, search, parallel, switch, compact, update, handoff.'],
    [steps({ search: 'x', finds: 'y' }), '"finds":"y"', '"finds" must be a list.'],
    [steps({ parallel: [] }), '"parallel"', '"parallel" is empty.'],
    [{ tool_search: 'bm-25' }, '"tool_search"', '"tool_search" cannot be "bm-25". Did you mean "bm25"?'],
    [{ version: 2 }, '"version"', '"version" cannot be 2. Write 1.'],
    [target({ profile: { tool_availability_delta: 'null' } }), '"tool_availability_delta"', '"tool_availability_delta" cannot be "null". Write "with_definitions" or "by_reference" or null.'],
    [{ allow: [{ rule: 'prefix-break' }] }, '{"rule"', 'The key "reason" is missing.'],
    [{ allow: [{ rule: 'prefix-break', reason: ' ' }] }, '"reason"', 'Give the reason why this finding is acceptable.'],
    [{ allow: [{ rule: 'prefix_break', reason: 'x' }] }, '"rule"', '"rule" cannot be "prefix_break". Did you mean "prefix-break"?'],
  ],
  targets: [
    [{ targets: [] }, '{"targets"', 'No targets. List some under "targets", or pass --target.'],
    [{ targets: ['gpt-5'] }, '"gpt-5"', '"gpt-5" is not a target. Write provider:model, such as openai:gpt-5.6, or add "format" and "base_url".'],
    [{ targets: ['antropic:x'] }, '"antropic:x"', 'Unknown provider "antropic". Did you mean "anthropic"?'],
    [{ targets: ['google:a\ud800'] }, '"google:', 'The model "a\\ud800" holds a space or an unprintable character.'],
    [{ targets: ['openai:x', 'OpenAI:x'] }, '"OpenAI:x"', 'Two targets need a "name" to tell them apart: both are "openai:x".'],
    [target({ profile: { lazy_advertisement: true } }), '"lazy_advertisement"', 'openai has no way to send lazy_advertisement: true.'],
    [{ targets: ['openai-chat:gpt-6-astra'] }, '"openai-chat:', 'gpt-6-astra takes no function tools on Chat Completions. Use openai:gpt-6-astra.'],
    [{ tool_search: 'regex' }, '"tool_search"', '"regex" is a search of Anthropic\'s, which openai:gpt-5.6 lacks. Use "auto".'],
    [{ tool_search: 'bm25', targets: ['anthropic:claude-opus-4-8'] }, '"tool_search"', '"bm25" runs on the server, where it would find the gated tools of anthropic:claude-opus-4-8. Use "auto", or set "lazy_advertisement".'],
    [target({ settings: { tools: [] } }), '"tools":[]', '"tools" is not a setting. It is made from "tools" and "capabilities"; list a tool that the provider runs as {"native": …}.'],
    [target({ settings: { openai: { input: [] } } }), '"input"', '"input" is not a setting. It is made from "steps".'],
    [target({ settings: { openai: 1 } }), '"openai":1', '"openai" must be an object: the settings for that provider.'],
  ],
  tools: [
    [withTool({ name: 'issue_refund' }), '{"name":"issue_refund","description"', 'Two tools are named "issue_refund".'],
    [withTool('get_order'), '"get_order"', 'simulate needs a definition of get_order: write {"name": "get_order", …}.'],
    [withTool(tool('search_tools')), '{"name":"search_tools"', 'search_tools is a built-in tool. Remove it, or rename it under "search_tool".'],
    [withTool(tool('x', { input_schema: {} })), '{"name":"x"', 'x has both "parameters" and "input_schema". Keep one.'],
    [withTool({ from: 'gone.json' }), '"from"', 'Cannot import gone.json: no such file or folder'],
    [withTool({ native: 'web_search', definitions: { gogle: null } }), '"gogle"', 'Unknown provider "gogle". Did you mean "google"?'],
    [withTool({ native: 'websearch' }), '{"native"', 'No native tool "websearch" is known for openai. Did you mean "web_search"? You can give its entry as "definitions": {"openai": {…}}, or null to leave it out there.'],
    [{ capabilities: [{ ...REFUNDS, tools: [tool('x', { defer_loading: true })] }] }, '{"name":"x"', 'x is gated by its capability, so it cannot be searchable. Remove "defer_loading".'],
  ],
  script: [
    [{ steps: [{ say: 'Hi.' }] }, '{"say"', 'The first step must be {"user": "…"}.'],
    [steps({ user: 'Again.' }), '{"user":"Again."', 'The model has not answered step 1. Add a {"say": "…"} step before this one.'],
    [steps({ say: 'A.' }, { load: 'refunds' }), '{"load"', 'The model ended its turn at step 2. Add a "user" step, or use "text" beside a call.'],
    [steps({ call: 'get_ordr' }), '"call"', 'No tool "get_ordr". Did you mean "get_order"?'],
    [steps({ load: 'refund' }), '"load"', 'No capability "refund". Did you mean "refunds"?'],
    [steps({ call: 'load_capability' }), '"call"', 'Write a call to load_capability as {"load": "<id>"}.'],
    [steps({ call: 'search_tools' }), '"call"', 'Write a call to search_tools as {"search": "…", "finds": […]}.'],
    [steps({ call: 'get_weather' }), '"call"', 'get_weather is still hidden. Add {"search": "…", "finds": ["get_weather"]} before this step.'],
    [steps({ parallel: [{ load: 'refunds' }, { call: 'issue_refund' }] }), '"call"', 'issue_refund is still hidden. Add {"load": "refunds"} before this step.'],
    [steps({ load: 'refunds' }, { compact: 'S.' }, { call: 'issue_refund' }), '"call"', 'issue_refund is still hidden. Add {"load": "refunds"} before this step.'],
    [steps({ search: 'x', finds: ['issue_refund'] }), '"issue_refund"]', 'issue_refund is gated, so only a load reveals it. Use {"load": "refunds"}.'],
    [steps({ call: 'get_order', reveals: ['get_order'] }), '"get_order"]', 'get_order is always on, so there is nothing to reveal. Give it "defer_loading": true.'],
    [{ ...target({ name: 'main' }), ...steps({ switch: 'mian' }) }, '"switch"', 'No target "mian". Did you mean "main"?'],
    [steps({ say: 'A.' }, { update: { instructions: 'B.' } }), '{"update"', 'No request follows this update, so it would change nothing. Add a "user" step after it.'],
  ],
  expectations: [
    [{ expect: [{ tool: 'issue_refund' }] }, '{"tool":', 'This expects nothing. Add "search", a budget, or a "tool" with "never_in", "declared" or "available".'],
    [{ expect: [{ tool: 'issue_refund', never_in: [] }] }, '"never_in"', '"never_in" is empty.'],
    [{ expect: [{ declared: null }] }, '{"declared"', 'Name the "tool" that this expectation is about.'],
    [{ expect: [{ tool: 'issue_refnd', declared: null }] }, '"tool":', 'No tool "issue_refnd". Did you mean "issue_refund"?'],
    [{ expect: [{ tool: 'issue_refund', declared: { step: 'unlok' } }] }, '"step":', 'No step "unlok". Did you mean "unlock"?'],
    [{ allow: [{ rule: 'prefix-break', reason: 'x', step: 7 }] }, '"step":', 'No step 7. There are 6.'],
    [{ expect: [{ targets: ['azure:*'], search: 'server' }] }, '"azure:*"', '"azure:*" matches no target. Choose from: openai:gpt-5.6.'],
    [{ expect: [{ targets: ['openai:*', 'opnai:*'], search: 'server' }] }, '"opnai:*"', '"opnai:*" matches no target. Choose from: openai:gpt-5.6.'],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%#: %j', (change, at, reason) => expectError(JSON.stringify(mixed(change)), at, reason));
});

test.each([
  ['LF', '\n'],
  ['CRLF', '\r\n'],
])('lines and columns count from 1, past comments, with %s', (_, end) => {
  const text = ['// Å comment', '{', '  "steps": [', '    { "user": "Blå", "nam": "a" },', '  ],', '}'].join(end);
  expect(errorOf(text).message).toBe('s.json:4:22: Unknown key "nam". Did you mean "name"?');
});

test.each([
  ['{\n  "tools": [],\n  "tools": []\n}', 's.json:3:3: The key "tools" is written twice.'],
  ['{\n  "tools": []\n  "steps": []\n}', 's.json:3:3: Not valid JSON: comma expected.'],
  ['[]', 's.json:1:1: A scenario must be an object.'],
  [' \n', 's.json: The file is empty.'],
])('%j is refused', (text, message) => expect(errorOf(text).message).toBe(message));

test('__proto__ is an unknown key like any other', () => {
  expect(errorOf('{"__proto__": {"steps": []}}').message).toMatch(/^s\.json:1:2: Unknown key "__proto__"\./);
});
