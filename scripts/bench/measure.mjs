// Times whole processes, each run beside its baseline so that the machine's mood cancels out.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';

const BARE = { PATH: process.env.PATH };
const PEAK_PROBE = "data:text/javascript,process.on('exit',()=>console.error('\\n'+process.resourceUsage().maxRSS))";
/** A command and its baseline are repeated until they have had this long. */
const BUDGET_MS = 1500;
const MOST_RUNS = 15;

/** Removed before each run, for a command that never overwrites. */
export const FRESH_OUTPUT = 'fresh.json';
/** A command that measures something itself writes the milliseconds to this file. They stand for its time. */
export const OWN_FIGURE = 'own-figure';

export const node = (...args) => [process.execPath, ...args];
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function run([program, ...args]) {
  for (const file of [FRESH_OUTPUT, OWN_FIGURE]) rmSync(file, { force: true });
  const start = performance.now();
  const options = { env: BARE, stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' };
  const { status, error, stderr } = spawnSync(program, args, options);
  const elapsed = performance.now() - start;
  // Node also exits with 1 for an uncaught error, and then signs its message.
  if ((status !== 0 && status !== 1) || stderr.includes('\nNode.js v'))
    throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? stderr}`);
  return { time: existsSync(OWN_FIGURE) ? Number(readFileSync(OWN_FIGURE, 'utf8')) : elapsed, stderr };
}

function sample(command, baseline) {
  const { time, stderr } = run(command);
  return { time, stderr, ratio: baseline && time / run(baseline).time };
}

export function measure(command, baseline) {
  const deadline = performance.now() + BUDGET_MS;
  const probed = sample(node('--import', PEAK_PROBE, ...command.slice(1)), baseline);
  const samples = [];
  while (samples.length < MOST_RUNS && performance.now() < deadline) samples.push(sample(command, baseline));
  // The probe takes a few milliseconds, which matters only where there was time for further runs.
  if (!samples.length) samples.push(probed);
  return {
    time: median(samples.map(({ time }) => time)),
    ratio: median(samples.map(({ ratio }) => ratio)),
    peak: Number(probed.stderr.trim().split('\n').at(-1)) / 1024,
  };
}
