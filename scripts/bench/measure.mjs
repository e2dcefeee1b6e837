// Times whole processes, each run beside its baseline so that the machine's mood cancels out.
import { spawnSync } from 'node:child_process';

const BARE = { PATH: process.env.PATH };
const PEAK_PROBE = "data:text/javascript,process.on('exit',()=>console.error('\\n'+process.resourceUsage().maxRSS))";

export const node = (...args) => [process.execPath, ...args];

function milliseconds([program, ...args], cwd) {
  const start = performance.now();
  const { status, error } = spawnSync(program, args, { cwd, env: BARE, stdio: 'ignore' });
  if (status !== 0 && status !== 1)
    throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? `exit ${status}`}`);
  return performance.now() - start;
}

function peakMiB([program, ...args], cwd) {
  const { stderr } = spawnSync(program, ['--import', PEAK_PROBE, ...args], {
    cwd,
    env: BARE,
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** `minus` is a command whose time is taken off first, such as the agent that `run` wraps. */
export function measure({ command, baseline, minus }, cwd) {
  const runs = milliseconds(command, cwd) > 1500 ? 3 : 7;
  const samples = Array.from({ length: runs }, () => {
    const time = milliseconds(command, cwd) - (minus ? milliseconds(minus, cwd) : 0);
    return { time, ratio: time / milliseconds(baseline, cwd) };
  });
  return {
    time: median(samples.map(({ time }) => time)),
    ratio: median(samples.map(({ ratio }) => ratio)),
    peak: peakMiB(command, cwd),
  };
}
