// Times whole processes, each run beside its baseline so that the machine's mood cancels out.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const BARE = { PATH: process.env.PATH };
const PEAK_PROBE = "data:text/javascript,process.on('exit',()=>console.error('\\n'+process.resourceUsage().maxRSS))";

export const node = (...args) => [process.execPath, ...args];

/** Removed before each run, for a command that never overwrites. */
export const FRESH_OUTPUT = 'fresh.json';

const AGENT_TIME = 'agent-time';
const AGENT_PROBE = `data:text/javascript,import fs from 'fs';process.on('exit',()=>fs.writeFileSync('${AGENT_TIME}',''+process.uptime()*1000))`;

/** An agent that notes how long it ran. That time is taken off the command which wraps it. */
export const timedAgent = (script) => node('--import', AGENT_PROBE, script);

function milliseconds([program, ...args], cwd) {
  const agentTime = join(cwd, AGENT_TIME);
  rmSync(agentTime, { force: true });
  rmSync(join(cwd, FRESH_OUTPUT), { force: true });
  const start = performance.now();
  const { status, error } = spawnSync(program, args, { cwd, env: BARE, stdio: 'ignore' });
  if (status !== 0 && status !== 1)
    throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? `exit ${status}`}`);
  return performance.now() - start - (existsSync(agentTime) ? Number(readFileSync(agentTime, 'utf8')) : 0);
}

function peakMiB([program, ...args], cwd) {
  rmSync(join(cwd, FRESH_OUTPUT), { force: true });
  const { stderr } = spawnSync(program, ['--import', PEAK_PROBE, ...args], {
    cwd,
    env: BARE,
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function measure({ command, baseline }, cwd) {
  const first = milliseconds(command, cwd) + milliseconds(baseline, cwd);
  const runs = first > 1500 ? 3 : first > 300 ? 7 : 15;
  const samples = Array.from({ length: runs }, () => {
    const time = milliseconds(command, cwd);
    return { time, ratio: time / milliseconds(baseline, cwd) };
  });
  return {
    time: median(samples.map(({ time }) => time)),
    ratio: median(samples.map(({ ratio }) => ratio)),
    peak: peakMiB(command, cwd),
  };
}
