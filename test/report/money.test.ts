import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { diff } from '../../src/api/diff';
import { simulate } from '../../src/api/simulate';
import { formatReport } from '../../src/report';
import { periodsOf } from '../../src/report/html/periods';
import { folderWith } from '../support/cli';
import { chat, jsonLines, LONG_TEXT, system, turns } from '../support/traffic';
import { CACHEABLE, checked, finding, hourlyLog, recording, report, requests, run } from './samples';

const cost = (usd: number, conversations = 1) => ({
  usd,
  usd_per_1000_conversations: (1000 * usd) / conversations,
  source: 'catalogue' as const,
  priced_as: 'gpt-5',
});
const bill = { input: 1000, read: 710, written: 0, usd: 206.4, avoidable_usd: 48.05, basis: 'predicted' as const };
const agents = [1, 2].map((agent) => ({
  agent,
  model: 'openai:gpt-5',
  tools: agent === 1 ? ['find', 'buy'] : [],
  requests: 3,
  conversations: 100,
  bill: { ...bill, usd: 103.2, avoidable_usd: 24.025 },
}));
const file = (name: string, fields = {}) =>
  run({ source: `logs/${name}.jsonl`, stream: 'logs/a.jsonl', target: null, bill, agents, ...fields });
const costing = (agent: number, usd: number, conversations: number, fields = {}) =>
  finding({ agent, cost: cost(usd, conversations), conversations, count: conversations, ...fields });
const unwrapped = (text: string) => text.replace(/\n {2,}/g, ' ');

describe('a log', () => {
  const log = report([
    file('a', { findings: [costing(1, 1, 10), costing(2, 4, 30), costing(1, 9, 5, { severity: 'warning' })] }),
    file('b', { findings: [costing(1, 5, 20)] }),
  ]);

  test('opens with the money of all its files, and names its agents', () => {
    const lines = formatReport(log).split('\n');
    expect(lines.slice(0, 2)).toEqual([
      'logs/ (2 files)  6 requests, 400 conversations, 2 agents',
      '  input $412.80, 71% from cache; $96.10 avoidable (predicted)',
    ]);
    expect(lines).toContain('  1      openai:gpt-5  find, buy           6     71%  $206.40     $48.05');
  });

  test('ranks findings by their whole cost, for each agent', () => {
    expect(formatReport(log).match(/^ {2}\$.*/gm)).toEqual([
      '  $9.00  warning prefix-break (system-changed)  agent 1  5 conversations',
      '  $6.00  error prefix-break (system-changed)  agent 1  30 conversations',
      '  $4.00  error prefix-break (system-changed)  agent 2  30 conversations',
    ]);
  });

  test.each(['text', 'markdown', 'github', 'html'] as const)(
    'gives the whole cost of like findings in %s',
    (format) => {
      expect(formatReport(log, format).replaceAll('\\', '')).toContain('$6.00 in 30 conversations, or $200 per 1,000');
    },
  );

  test.each(['github', 'junit', 'sarif', 'html'] as const)('says whose finding it is in %s', (format) => {
    expect(formatReport(log, format)).toContain('agent 1 (openai:gpt-5; find, buy)');
  });

  test.each(['text', 'markdown', 'html'] as const)('never leaves out an error for dear warnings in %s', (format) => {
    const warning = (index: number) => costing(1, 5, 1, { severity: 'warning', subject: `tool_${index}` });
    const findings = [...Array.from({ length: 900 }, (_, index) => warning(index)), finding({ message: 'Refused.' })];
    expect(formatReport(report([file('a', { findings })]), format)).toContain('Refused.');
  });

  test('puts an error above a warning that costs under a cent', () => {
    const findings = [costing(1, 0.001, 1, { severity: 'warning' }), finding({ agent: 1 })];
    expect(formatReport(report([file('a', { findings })])).match(/(error|warning) prefix/g)).toEqual([
      'error prefix',
      'warning prefix',
    ]);
  });

  test('gives one line to a harmless cause with many subjects', () => {
    const findings = [...'abcde'].map((subject) =>
      finding({ severity: 'info', subject, message: `About ${subject}.` }),
    );
    expect(formatReport(report([file('a', { findings })])).match(/info .*/g)).toEqual([
      'info prefix-break (system-changed) ×5, first in a.jsonl: About a.',
    ]);
  });

  test('says what it covered, and where reads are an upper bound', () => {
    const coverage = { shared_starts: 7, unlinked: 2, reads_at_most: true };
    const text = unwrapped(formatReport(report([file('a', { coverage }), file('b', { coverage })])));
    expect(text).toContain('at most 71% from cache');
    expect(text).toContain('4 pairs and 14 shared starts compared (4 requests could not be linked): no errors');
  });

  test('shows the dollars that are known when one model has no price', async () => {
    const text = unwrapped(formatReport(await hourlyLog({ clerk: 'home-made' })));
    expect(text).toMatch(/input \$0\.\d\d, .*\(predicted; no price for [\d,]+ of [\d,]+ tokens\)/);
    expect(text).toMatch(/home-made .* no price/);
  });

  test('puts recorded usage beside the prediction', async () => {
    const response = { usage: { prompt_tokens: 4000, prompt_tokens_details: { cached_tokens: 1000 } } };
    const text = unwrapped(formatReport(await hourlyLog({ response }), 'text', { verbose: true }));
    expect(text).toMatch(/\(as reported\) 15 responses reported 25% from cache, where \d+% was predicted/);
    expect(text).toMatch(/read 1,000 of 4,000 tokens from its cache \(predicted: 0 of [\d,]+\)/);
    expect(text).toContain('1,000/4,000');
  });

  test('has a page of bounded size', () => {
    const rows = requests(50_000).map((row) => ({
      ...row,
      time: row.request * 1000,
      agent: row.request % 500,
      tokens: { input: 100, read: 50, written: 0 },
      avoidable: { tokens: 10, usd: 0.01, rule: 'prefix-break' },
    }));
    const files = Array.from({ length: 500 }, (_, at) =>
      file(`${at}`, { requests: rows.slice(at * 100, at * 100 + 100) }),
    );
    expect(formatReport(report(files), 'html').length).toBeLessThan(150_000);
  });
});

test.each([
  ['in one conversation add up', ['1', '1', '1', '1'], '$40'],
  ['in each of two conversations count once', ['1', '1', '2', '2'], '$20'],
])("the costs of a target's like findings %s", (_, labels, rate) => {
  const rows = requests(4).map((row, index) => ({ ...row, conversation: labels[index] }));
  const findings = rows.map(({ request, conversation }) => costing(1, 0.01, 1, { request, conversation }));
  expect(formatReport(report([run({ requests: rows, findings })]))).toContain(`Estimate: ${rate} per 1,000`);
});

test('--verbose gives the tokens of each request, and the reason for each link', async () => {
  const text = formatReport(await checked(recording(['One.', 'One.'])), 'text', { verbose: true });
  expect(text).toMatch(/request +prefix +link +tokens +read +written\n.*\n +#2 +extends #1 +extends +\d+ +0 +0\n/);
  expect(text).toMatch(/extends +It is the earlier prompt and more\./);
});

test.each(['text', 'markdown', 'github', 'html'] as const)(
  'each target has its own figure for a budget in %s',
  async (format) => {
    const scenario = { ...CACHEABLE, expect: [{ max_usd_per_1000: 0.01 }] };
    const shown = await simulate(`${folderWith({ 'a.scenario.json': scenario })}/a.scenario.json`);
    const messages = shown.runs.map(
      ({ findings }) => findings.find(({ rule }) => rule === 'expectation-failed').message,
    );
    expect(new Set(messages).size).toBe(2);
    for (const message of messages)
      expect(unwrapped(formatReport(shown, format)).replaceAll('\\', '')).toContain(message);
  },
);

test('the costs of targets are alternatives, and are not added up', () => {
  const runs = [0.002, 0.005].map((usd, index) =>
    run({ target: `t${index}`, findings: [finding({ cost: cost(usd) })] }),
  );
  expect(formatReport(report(runs))).toMatch(/Estimate: \$2\.00 per 1,000 .*Also: t1 #2 \(\$5\.00 per 1,000\)\./s);
});

test.each([
  ['a day', [0, 86_000_000], '30 minutes'],
  ['a year', [0, 365 * 86_400_000], '7 days'],
  ['a moment', [5, 6], '1 second'],
  ['one instant', [5, 5], '1 request'],
  ['a request with no time', [5, undefined], '1 request'],
  ['a time that is no date', [5, 1e18], '1 request'],
])('%s is cut into a few periods that hold every request', (_, times, length) => {
  const periods = periodsOf(requests(2).map((row, index) => ({ ...row, time: times[index] })));
  expect(periods.length).toBe(length);
  expect(periods.rows.length).toBeLessThanOrEqual(60);
  expect(periods.rows.flat()).toHaveLength(2);
});

test('a diff of runs that were played twice gives the rate that check gives', async () => {
  const played = (prompts: string[]) => ({
    name: 'run.jsonl',
    content: jsonLines(
      ['main-1', 'main-2'].flatMap((conversation) =>
        prompts.map((prompt, index) => ({
          ...chat.request([system(prompt + LONG_TEXT), ...turns('Hi', 'Hello', 'Bye').slice(0, 2 * index + 1)]),
          target: 'openai-chat:gpt-5',
          step: index + 1,
          conversation,
        })),
      ),
    ),
  });
  const broken = played(['A. ', 'B. ']);
  const reports = [await check(broken), await diff(played(['A. ', 'A. ']), broken)];
  const [checkedRate, diffedRate] = reports.map((it) => /Estimate: (\S+)/.exec(formatReport(it))?.[1]);
  expect(checkedRate).toMatch(/^\$/);
  expect(diffedRate).toBe(checkedRate);
});
