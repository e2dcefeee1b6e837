import { Log } from '../agent/record/log';
import { Recorder } from '../agent/record/recorder';
import { relayWhileRunning, type SessionOptions } from '../agent/record/session';
import type { Report } from '../check/report';
import type { Finding } from '../check/rules/finding';
import { describeEnding, type Ending } from '../check/rules/script-mismatch';
import { checkOutputs, pathsNamedIn } from '../files/write';
import { HOSTS } from '../providers/hosts';
import { liveChecker } from '../sources/live-checker';
import { filesOf, loadScenario, type ScenarioInput } from '../sources/load-scenario';
import type { CheckingOptions } from '../sources/options';
import { InputError } from '../support/input-error';
import { checkArguments } from './arguments';
import { check } from './check';

export interface RecordOptions extends CheckingOptions, SessionOptions {
  /** The file to write, as JSON Lines. It must not exist. */
  emit: string;
  /** Supplies `capabilities`, `loader`, `expect` and `allow`. */
  scenario?: ScenarioInput;
  /** Hears of each finding as it happens. The report has the last word. */
  onFinding?(finding: Finding): void;
  /** Hears of traffic that cannot be passed on or recorded. */
  onNotice?(message: string): void;
}

const HOW_TO_CONNECT = [
  'The command must take its base URL from a variable such as OPENAI_BASE_URL or ANTHROPIC_BASE_URL.',
  'For Azure, Vertex AI, Moonshot and Qwen, set that variable to the address that you use.',
  'If its code names a host, give that as --upstream, and pass it WIRECHECK_URL as the base URL.',
];

function hasFailed(ending: Ending): boolean {
  return ending.kind === 'exit' && ending.code !== 0;
}

/**
 * Passes a command's real traffic through to its providers, writes it, and checks it when the command ends.
 * With an empty command it listens until it is stopped.
 */
export async function record(command: string[], options: RecordOptions): Promise<Report> {
  checkArguments({ ...options, command });
  const { emit: file, bytes, failOn, outputs = [], cwd, env = process.env, onFinding, onNotice } = options;
  // The traffic costs money, so what can be refused is refused before it.
  const scenario = options.scenario === undefined ? undefined : loadScenario(options.scenario);
  checkOutputs(outputs, [file, ...filesOf(scenario), ...pathsNamedIn(command, cwd)]);
  const keys = HOSTS.flatMap(({ variables }) => variables.keys.flatMap((name) => env[name] ?? []));
  const onCapture = onFinding ? liveChecker({ source: file, scenario, exactBytes: bytes }, onFinding) : () => {};
  const log = new Log(file);
  const recorder = new Recorder(log, keys, { onCapture, onNotice });
  const ending = await relayWhileRunning(command, recorder, options).finally(() => log.close());

  if (!log.entries) {
    const help = recorder.gaps.size ? recorder.gaps : command.length ? HOW_TO_CONNECT : [];
    throw new InputError([`No LLM request was recorded. ${describeEnding(ending)}`, ...help].join('\n'));
  }
  const report = await check(file, { scenario: options.scenario, bytes, failOn });
  // A pass must not stand for traffic that was never sent, or never kept.
  const gaps = [...recorder.gaps];
  if (hasFailed(ending)) gaps.push(`${describeEnding(ending)} Only what it sent until then was checked.`);
  const unreadable = [...report.unreadable, ...gaps.map((message) => ({ file, message }))];
  return { ...report, unreadable, ok: report.ok && !gaps.length };
}
