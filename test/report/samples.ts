import { spawnSync } from 'node:child_process';
import { check } from '../../src/api/check';
import type { Report, RequestRow, Run } from '../../src/check/report';
import type { Finding } from '../../src/check/rules/finding';
import type { Change, DiffReport } from '../../src/diff/report';
import { folderWith } from '../support/cli';
import { LONG_TEXT } from '../support/traffic';

/** Chat Completions breaks its prefix at the load; Responses does not. */
export const SCENARIO = {
  targets: ['openai:gpt-5.6', 'openai-chat:gpt-5'],
  instructions: 'You look after a library.',
  tools: [{ name: 'find_book', description: 'Find a book.', parameters: { type: 'object', properties: {} } }],
  capabilities: [
    {
      id: 'fines',
      description: 'Fines.',
      tools: [{ name: 'waive_fine', description: 'Waive a fine.', parameters: { type: 'object', properties: {} } }],
    },
  ],
  steps: [{ user: 'I was late.' }, { load: 'fines' }, { call: 'waive_fine', result: 'Done.' }, { say: 'Waived.' }],
};

/** Long enough for a provider to cache. */
export const CACHEABLE = { ...SCENARIO, instructions: LONG_TEXT };

/**
 * Three hourly files. In each hour two conversations of a shop's agent start with the time, so they read nothing,
 * and one of a cheap clerk edits its history. `response` is added to each entry.
 */
export function hourlyLog({ clerk = 'gpt-5-mini', response }: { clerk?: string; response?: object } = {}) {
  const entry = (time: number, model: string, tool: string, system: string, history: object[]) => {
    const tools = [{ type: 'function', function: { name: tool, parameters: { type: 'object', properties: {} } } }];
    const body = { model, tools, messages: [{ role: 'system', content: system }, ...history] };
    return JSON.stringify({ time, url: 'https://api.openai.com/v1/chat/completions', body, response });
  };
  const hour = (index: number) => {
    const at = (minute: number) => Date.UTC(2027, 0, 4, 9 + index, minute);
    const shop = (minute: number) =>
      entry(at(minute), 'gpt-5', 'find_bike', `It is ${new Date(at(minute)).toISOString()}.\n${LONG_TEXT}`, [
        { role: 'user', content: `Where is order ${index}${minute}?` },
      ]);
    const turn = (id: string, content: string) => [
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: 'file', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: id, content },
    ];
    const opening = { role: 'user', content: `File the papers of case ${index}.` };
    const papers = `Case ${index}. ${'A long page of the papers. '.repeat(600)}`;
    const filing = (minute: number, history: object[]) => entry(at(minute), clerk, 'file', 'You are a clerk.', history);
    const lines = [
      shop(0),
      shop(1),
      filing(2, [opening]),
      filing(3, [opening, ...turn(`call_a${index}`, papers)]),
      filing(4, [opening, ...turn(`call_a${index}`, `Edited. ${papers}`), ...turn(`call_b${index}`, 'Filed.')]),
    ];
    return [`logs/${index}.jsonl`, `${lines.join('\n')}\n`];
  };
  return check(`${folderWith(Object.fromEntries([0, 1, 2].map(hour)))}/logs`);
}

/** One conversation, with a request for each system text. */
export function recording(systemTexts: string[], model = 'gpt-5', url = 'https://api.openai.com/v1/chat/completions') {
  const history: object[] = [{ role: 'user', content: 'Where is my parcel?' }];
  const lines = systemTexts.map((content, turn) => {
    const line = JSON.stringify({ url, body: { model, messages: [{ role: 'system', content }, ...history] } });
    const call = { id: `call_${turn}`, type: 'function', function: { name: 'track', arguments: '{}' } };
    history.push({ role: 'assistant', tool_calls: [call] }, { role: 'tool', tool_call_id: call.id, content: 'Soon.' });
    return line;
  });
  return `${lines.join('\n')}\n`;
}

export function checked(content: string, options?: Parameters<typeof check>[1]) {
  return check({ name: 'log.jsonl', content }, options);
}

export function finding(fields: Partial<Finding> = {}): Finding {
  return {
    rule: 'prefix-break',
    cause: 'system-changed',
    severity: 'error',
    request: 2,
    against: 1,
    pointer: '/system',
    message: 'System text changed.',
    before: 'Be brief today.',
    after: 'Be thorough today.',
    fix: 'Keep it fixed.',
    location: { file: 'a.scenario.json', line: 7, column: 5 },
    ...fields,
  };
}

export function requests(count: number, breaks: (request: number) => boolean = () => false): RequestRow[] {
  return Array.from({ length: count }, (_, index) => {
    const [earlier, broken] = [index && 900 + 100 * index, index > 0 && breaks(index + 1)];
    return {
      request: index + 1,
      step: null,
      against: index || null,
      prefix: broken ? 'breaks' : index ? 'extends' : 'first',
      ignored: [],
      bytes: 1000 + 100 * index,
      reused_bytes: broken ? 200 : earlier,
      lost_bytes: broken ? earlier - 200 : 0,
      model: 'openai:gpt-5',
    };
  });
}

export function run(fields: Partial<Run> = {}): Run {
  const name = { source: 'a.scenario.json', target: 'openai:gpt-5' };
  return { ...name, search: 'none', requests: requests(3), skipped: 0, tools: [], findings: [], ...fields };
}

export function report(runs: Run[], fields: Partial<Report> = {}): Report {
  const ok = !fields.unreadable && !runs.some(({ findings }) => findings.some(({ severity }) => severity === 'error'));
  return { version: 1, ok, runs, unreadable: [], skipped_files: 0, ...fields };
}

const NAME = { source: 'a.scenario.json', target: 'openai:gpt-5' };

export function change(fields: Partial<Change> = {}): Change {
  return {
    ...NAME,
    kind: 'tool-changed',
    request: 1,
    pointer: '/tools/0/description',
    message: 'The tool find_book changed.',
    words: [
      { change: 'same', text: 'Find a ' },
      { change: 'removed', text: 'paperback' },
      { change: 'added', text: 'hardback' },
    ],
    location: { file: 'tools.json', line: 3 },
    ...fields,
  };
}

export function diffReport(fields: Partial<DiffReport> = {}): DiffReport {
  return {
    version: 1,
    ok: false,
    compared: [{ before: { ...NAME, requests: 4 }, after: { ...NAME, requests: 3 } }],
    changes: [change()],
    introduced: [{ ...finding(), ...NAME }],
    resolved: [{ ...finding({ rule: 'gated-tool-exposed', cause: undefined, message: 'It was callable.' }), ...NAME }],
    unreadable: [],
    ...fields,
  };
}

/** A name with no digits, since findings that differ only in numbers are folded. */
export function lettered(index: number) {
  return [...String(index)].map((digit) => 'abcdefghij'[Number(digit)]).join('');
}

/** The full path of a program. Its tests are skipped without it, except in CI. */
export function program(name: string) {
  const path = spawnSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).stdout?.trim();
  if (!path && process.env.CI) throw new Error(`${name} is not on PATH.`);
  return path || undefined;
}

export const HOSTILE = [
  '</script><img src=x onerror=alert(1)>',
  ']]><failure/>',
  'a | b',
  '``` `tick` **bold** [link](https://example.com) @someone #12',
  'one\n::error::forged\r\n# heading',
  '::error file=x::forged ##[error]forged ##vso[task.complete]',
  '\u001b[2J\u009b31m\u0000\u202e\ud800 100%0A {0} "quoted" &amp;',
  `${'word '.repeat(18)}::error::wrapped ${'x'.repeat(200)}`,
];

/** A report of each shape, with `text` in every field that users control. */
export function reportsHolding(text: string): [Report, DiffReport] {
  const name = { source: text, target: text };
  const fields = { message: text, before: text, after: `${text}!`, pointer: text, location: { file: text, line: 1 } };
  const cost = { usd_per_1000_conversations: 1, source: 'catalogue' as const, priced_as: text };
  const findings = [
    finding({ ...fields, step_label: text, fix: text, cost }),
    finding({ ...fields, severity: 'info', allowed: text }),
  ];
  const tools = [{ name: text, capability: text, declared: null, available: null, states: [] }];
  const rows = requests(2).map((row) => ({ ...row, model: text }));
  const unreadable = [{ file: text, message: text }];
  const named = findings.map((it) => ({ ...it, ...name }));
  const words = (['same', 'removed', 'added'] as const).map((kind) => ({ change: kind, text }));
  const bill = { input: 9, read: 3, written: 0, usd: 2, avoidable_usd: 1, basis: 'predicted' as const };
  const agents = [1, 2].map((agent) => ({ agent, model: text, tools: [text], requests: 1, conversations: 1, bill }));
  const log = [1, 2].map((agent) => {
    const own = findings.map((it) => ({ ...it, agent, against_source: text, cost: { ...cost, usd: 1 } }));
    const linked = rows.map((row) => ({ ...row, against_source: text }));
    const source = `logs/${agent}/${text}`;
    return run({ source, stream: text, target: null, findings: own, requests: linked, bill, agents, found_at: [text] });
  });
  return [
    report(
      [
        ...[text, `${text}2`, null].map((target) => run({ source: text, target, findings, tools, requests: rows })),
        ...log,
      ],
      { unreadable },
    ),
    diffReport({
      compared: [{ before: null, after: { ...name, requests: 1 } }],
      changes: [change({ ...name, ...fields, words }), change({ ...name, ...fields, words: undefined })],
      introduced: named,
      resolved: named,
      unreadable,
    }),
  ];
}
