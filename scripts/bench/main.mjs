// Usage: npm run bench -- [--seed N] [--only TEXT]. Prints a Markdown table; docs/performance.md explains it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { randomSource, scenario, writeCassettes, writeLog } from './inputs.mjs';
import { FRESH_OUTPUT, measure, node, timedAgent } from './measure.mjs';

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, only: { type: 'string', default: '' } },
});
const random = randomSource(Number(values.seed));
const folder = mkdtempSync(join(tmpdir(), 'wirecheck-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const inRoot = (path) => resolve(import.meta.dirname, '../..', path);
const cli = (...args) => node(inRoot('bin/wirecheck.js'), ...args);
const library = (call) =>
  node('-e', `const wirecheck = require(${JSON.stringify(inRoot('dist/index.js'))}); wirecheck.${call}`);
const EMPTY = ['empty Node', node('-e', '0')];
const parsing = (file) => ['parsing each line', node(inRoot('scripts/bench/parse-lines.cjs'), file)];
const python = ['/usr/bin/python3', 'python3'].find(
  (it) => spawnSync(it, ['-c', 'from yaml import CSafeLoader']).status === 0,
);

/** Inputs are written when a case first needs them. Each returns its name. */
const written = new Set();
const input = (name, write) => () => {
  if (!written.has(name)) write(join(folder, name));
  written.add(name);
  return name;
};
const scenarioOf = (name, shape) => input(name, (path) => writeFileSync(path, JSON.stringify(scenario(random, shape))));
const logOf = (name, shape) => input(name, (path) => writeLog(path, random, shape));

const TWO = ['openai:gpt-5.6', 'anthropic:claude-opus-4-8'];
const ELEVEN = [
  ...TWO,
  'openai:gpt-5',
  'azure:gpt-5.6',
  'openai-compatible:gpt-5.4',
  'openai-chat:gpt-5',
  'moonshot:kimi-k3',
  'anthropic:claude-opus-5-5',
  'anthropic:claude-sonnet-4-6',
  'google:gemini-3-pro',
  'bedrock:claude-sonnet-4-6',
];

function casesAt(scale) {
  const grown = (tenth) => tenth * scale;
  const talk = scenarioOf(`talk${scale}.scenario.json`, { tools: grown(20), turns: grown(10), targets: TWO });
  const shape = { batches: scale, lanes: 4, turns: 130 };
  const log = logOf(`log${scale}.jsonl`, shape);
  const tenth = { ...shape, batches: scale, turns: 30 };
  const [broken, har] = [
    logOf(`clock${scale}.jsonl`, { ...tenth, clock: true }),
    logOf(`log${scale}.har`, { ...tenth, har: true }),
  ];
  const [before, after] = ['before', 'after'].map((side) => logOf(`${side}${scale}.jsonl`, tenth));
  const short = logOf(`short${scale}.jsonl`, { batches: grown(10), lanes: 100, turns: 3, tools: 4, result: 300 });
  // The same requests in each, since each has a fresh source of the same random numbers.
  const [own, application, string, parts] = ['own', 'application', 'string', 'parts'].map((wrapper) =>
    input(`${wrapper}${scale}.jsonl`, (path) =>
      writeLog(path, randomSource(Number(values.seed)), {
        batches: grown(2),
        lanes: 100,
        turns: 6,
        tools: 4,
        result: 300,
        wrapper,
      }),
    ),
  );
  const wrapped = `${grown(1200)} requests wrapped`;
  const ownFormat = () => ['our own format', cli('check', own())];
  const cassettes = input(`cassettes${scale}`, (path) => writeCassettes(path, random, grown(100)));
  const size = `${grown(20)} tools, ${grown(10)} turns`;
  const megabytes = `${grown(11)} MB`;
  const checking = (file) => ['check', cli('check', file)];
  const reporters = ['json', 'markdown', 'github', 'junit', 'sarif', 'html'];
  return [
    [`simulate, ${size}, 2 targets`, () => [cli('simulate', talk()), EMPTY]],
    [`simulate --emit, ${size}`, () => [cli('simulate', talk(), '--emit', 'out.jsonl'), EMPTY]],
    [`simulate --snapshot --update, ${size}`, () => [cli('simulate', talk(), '--snapshot', 'wire', '--update'), EMPTY]],
    [`diff of two targets, ${size}`, () => [cli('diff', talk(), '--target', TWO[0], '--target', TWO[1]), EMPTY]],
    [`show, ${size}`, () => [cli('show', talk(), '--request', '10', '--target', TWO[0]), EMPTY]],
    [`library simulate(), ${size}`, () => [library(`simulate('${talk()}')`), EMPTY]],
    [`check, ${grown(99)} MB, 4 conversations at a time`, () => [cli('check', log()), parsing(log())]],
    [`library check(), ${grown(99)} MB`, () => [library(`check('${log()}')`), parsing(log())]],
    [`cost, ${size}, 2 targets`, () => [cli('cost', talk()), EMPTY]],
    [`cost, ${grown(99)} MB`, () => [cli('cost', log()), checking(log())]],
    [`library cost(), ${grown(1000)} short conversations`, () => [library(`cost('${short()}')`), checking(short())]],
    [`check, ${grown(1000)} short conversations`, () => [cli('check', short()), parsing(short())]],
    [`check, ${megabytes}, every pair broken`, () => [cli('check', broken()), parsing(broken())]],
    [
      `check, ${megabytes} HAR`,
      () => [cli('check', har()), ['JSON.parse', node('-e', `JSON.parse(fs.readFileSync('${har()}', 'utf8'))`)]],
    ],
    [
      `check, ${grown(100)} cassettes`,
      () =>
        python && [
          cli('check', cassettes()),
          ["PyYAML's C loader", [python, inRoot('scripts/bench/load-cassettes.py'), cassettes()]],
        ],
    ],
    [`check, ${wrapped} in an application's log`, () => [cli('check', application()), ownFormat()]],
    [`check, ${wrapped} in parts`, () => [cli('check', parts()), ownFormat()]],
    [
      `check, ${wrapped} in JSON strings`,
      () => [cli('check', string()), ['parsing both layers', [...parsing(string())[1], 'message']]],
    ],
    [`diff, two equal ${megabytes} logs`, () => [cli('diff', before(), before()), checking(before())]],
    [`diff, two unrelated ${megabytes} logs`, () => [cli('diff', before(), after()), checking(before())]],
    [`library diff(), ${megabytes}`, () => [library(`diff('${before()}', '${before()}')`), checking(before())]],
    [
      `init --from, ${megabytes}`,
      () => [cli('init', '--from', before(), '--output', FRESH_OUTPUT), checking(before())],
    ],
    ...reporters.map((format) => [
      `--format ${format}, ${grown(116)} findings`,
      () => [cli('check', broken(), '--format', format), checking(broken())],
    ]),
  ];
}

const wide = scenarioOf('wide.scenario.json', { tools: 10, turns: 4, targets: ELEVEN });
const agent = timedAgent(inRoot('fixtures/agent/agent.mjs'));
const cases = [
  ['simulate, 11 targets', () => [cli('simulate', wide()), EMPTY]],
  [
    "run, beyond the example agent's own time",
    () => [cli('run', inRoot('fixtures/agent/shop.scenario.json'), '--', ...agent), EMPTY],
  ],
  ['targets', () => [cli('targets'), EMPTY]],
  ['explain', () => [cli('explain', 'prefix-break'), EMPTY]],
  ...casesAt(1).flatMap((small, index) => [small, casesAt(10)[index]]),
];

console.log('| Work | Time | Ratio | Baseline | Peak memory |\n|---|--:|--:|---|--:|');
for (const [name, prepare] of cases.filter(([name]) => name.includes(values.only))) {
  const [command, [baselineName, baseline] = []] = prepare() || [];
  if (!command) console.log(`| ${name} | skipped: needs Python with PyYAML's C loader | | | |`);
  else {
    const { time, ratio, peak } = measure({ command, baseline }, folder);
    console.log(`| ${name} | ${Math.round(time)} ms | ${ratio.toFixed(2)}x | ${baselineName} | ${peak} MiB |`);
  }
}
