// What is timed. A case has a name, its sizes in `unit`, the command for a size, and what that is compared with.
// Inputs are written into the current folder when a case first needs them.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { scenario, script, writeCassettes, writeLog, writeRetrievalLog } from './inputs.mjs';
import { FRESH_OUTPUT, node } from './measure.mjs';
import { randomSource } from './random.mjs';
import { writeServiceLog } from './service.mjs';

const here = (path) => resolve(import.meta.dirname, path);
const cli = (...args) => node(here('../../bin/wirecheck.js'), ...args);
const library = (name, ...args) =>
  node('-e', `require(${JSON.stringify(here('../../dist/index.js'))}).${name}(...${JSON.stringify(args)})`);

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
const EVERY_REPORT = ['json', 'markdown', 'github', 'junit', 'sarif', 'html'].map(
  (it) => `--report=${it}=report.${it}`,
);

const python = ['/usr/bin/python3', 'python3'].find(
  (it) => spawnSync(it, ['-c', 'from yaml import CSafeLoader']).status === 0,
);

async function freeOrigin() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  server.close();
  return `http://127.0.0.1:${port}`;
}

export async function benchCases(seed) {
  /** Returns a function from a size to the input's path. Each input starts from the same random numbers. */
  const input = (name, write) => (size) => {
    const path = `${size}-${name}`;
    if (!existsSync(path)) write(path, randomSource(seed), size);
    return path;
  };
  const scenarioOf = (name, make) =>
    input(`${name}.scenario.json`, (path, random, size) => writeFileSync(path, JSON.stringify(make(random, size))));
  const logOf = (name, shape) =>
    input(name, (path, random, requests) =>
      writeLog(path, random, { ...shape, batches: requests / shape.lanes / shape.turns }),
    );

  const wide = scenarioOf('wide', (random, turns) => scenario(random, { tools: 10, turns, targets: ELEVEN }));
  const talk = scenarioOf('talk', (random, turns) => scenario(random, { tools: 2 * turns, turns, targets: TWO }));
  const played = scenarioOf('played', (_, turns) => script(turns));
  const day = input('day.jsonl', writeServiceLog);
  const long = logOf('long.jsonl', { lanes: 4, turns: 130 });
  const medium = { lanes: 4, turns: 30 };
  const [plain, broken] = [logOf('plain.jsonl', medium), logOf('clock.jsonl', { ...medium, clock: true })];
  const har = logOf('log.har', { ...medium, har: true });
  const [own, application, parts, string] = ['own', 'application', 'parts', 'string'].map((wrapper) =>
    logOf(`${wrapper}.jsonl`, { lanes: 100, turns: 6, tools: 4, result: 300, wrapper }),
  );
  const retrieval = input('retrieval.jsonl', writeRetrievalLog);
  const cassettes = input('cassettes', writeCassettes);
  const upstream = await freeOrigin();

  const empty = ['empty Node', () => node('-e', '0')];
  const parsing = (file) => ['parsing each line', (n) => node(here('parse-lines.cjs'), file(n))];
  const checking = (file, name = 'check') => [name, (n) => cli('check', file(n))];

  const group = (sizes, unit, cases) =>
    cases.map(([name, command, baseline]) => ({ name, sizes, unit, command, baseline }));
  return [
    ...group([4, 40], 'turns', [['simulate, 11 targets', (n) => cli('simulate', wide(n)), empty]]),
    ...group([10, 100], 'turns', [
      ['simulate, 2 targets, 2 tools a turn', (n) => cli('simulate', talk(n)), empty],
      ['simulate --emit', (n) => cli('simulate', talk(n), '--emit', 'out.jsonl'), empty],
      ['simulate --snapshot', (n) => cli('simulate', talk(n), '--snapshot', `wire${n}`, '--update'), empty],
      ['library simulate()', (n) => library('simulate', talk(n)), empty],
      ['diff, two targets', (n) => cli('diff', talk(n), '--target', TWO[0], '--target', TWO[1]), empty],
      ['cost, a scenario', (n) => cli('cost', talk(n)), empty],
      ['show, a scenario', (n) => cli('show', talk(n), '--request', `${n}`, '--target', TWO[0]), empty],
      ['run, with its agent', (n) => cli('run', played(n), '--', ...node(here('agent.mjs'))), empty],
    ]),
    ...group([15_000, 150_000], 'requests', [["check, a service's day", (n) => cli('check', day(n)), parsing(day)]]),
    ...group([1500, 15_000], 'requests', [
      ["library check(), a service's day", (n) => library('check', day(n)), parsing(day)],
      ["cost, a service's day", (n) => cli('cost', day(n)), checking(day)],
      ["library cost(), a service's day", (n) => library('cost', day(n)), checking(day)],
      ["diff, a service's day with itself", (n) => cli('diff', day(n), day(n)), checking(day)],
      ["show, a service's day", (n) => cli('show', day(n), '--request', `${n}`), checking(day)],
      ["init, a service's day", (n) => cli('init', '--from', day(n), '--output', FRESH_OUTPUT), checking(day)],
    ]),
    ...group([520, 5200], 'requests', [['check, long conversations', (n) => cli('check', long(n)), parsing(long)]]),
    ...group([120, 1200], 'requests', [
      ['check, every pair broken', (n) => cli('check', broken(n)), parsing(broken)],
      ['check, with every report', (n) => cli('check', broken(n), ...EVERY_REPORT), checking(broken)],
      [
        'check, a HAR file',
        (n) => cli('check', har(n)),
        ['JSON.parse', (n) => node('-e', `JSON.parse(fs.readFileSync('${har(n)}', 'utf8'))`)],
      ],
      ['diff, every request changed', (n) => cli('diff', plain(n), broken(n)), checking(plain)],
      ['library diff(), equal logs', (n) => library('diff', plain(n), plain(n)), checking(plain)],
    ]),
    ...group([1200, 12_000], 'requests', [
      ['check, retrieved text in each prompt', (n) => cli('check', retrieval(n)), parsing(retrieval)],
      ["check, wrapped in an application's log", (n) => cli('check', application(n)), checking(own, 'own format')],
      ['check, wrapped in parts', (n) => cli('check', parts(n)), checking(own, 'own format')],
      [
        'check, wrapped in JSON strings',
        (n) => cli('check', string(n)),
        ['parsing both layers', (n) => node(here('parse-lines.cjs'), string(n), 'message')],
      ],
    ]),
    ...group([140, 1400], 'files', [
      [
        'check, cassettes',
        (n) => cli('check', cassettes(n)),
        python && ["PyYAML's C loader", (n) => [python, here('load-cassettes.py'), cassettes(n)]],
      ],
    ]),
    ...group([100, 1000], 'KB', [
      [
        'record, added to a request',
        (n) => {
          const client = node(here('latency.mjs'), upstream, '{url}', `${1000 * n}`);
          return cli('record', '--emit', FRESH_OUTPUT, '--upstream', upstream, '--', ...client);
        },
      ],
    ]),
    ...group([undefined], '', [
      ['targets', () => cli('targets'), empty],
      ['explain', () => cli('explain', 'prefix-break'), empty],
    ]),
  ];
}
