// The bytes cannot show these, so the scripted provider reports them itself.

import type { Scenario, Step } from '../../scenario/scenario';
import { capabilityOf } from '../../scenario/script';
import { counted, suggest } from '../../support/text';
import { textIn } from '../../wire/block';
import type { ToolState } from '../tools/tool-access';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

/** How the agent's process ended. */
export type Ending =
  | { kind: 'exit'; code: number | null; signal: string | null }
  | { kind: 'timeout'; seconds: number }
  | { kind: 'interrupted' };

type Cause =
  | 'not-offered'
  | 'tool-error'
  | 'unexpected-result'
  | 'steps-left'
  | 'script-unplayed'
  | 'extra-request'
  | 'agent-failed'
  | 'timeout'
  | 'interrupted'
  | 'silent-start'
  | 'no-history'
  | 'bad-request'
  | 'unsupported-request';

export type Mismatch = Draft<Cause>;

/** `position` is that of the step which made the call. */
interface MadeCall {
  name: string;
  position: number;
  expectResult?: string;
}

/** Where a conversation stopped. */
interface Stop {
  script: Scenario;
  step: Step;
}

const LONGEST_QUOTE = 200;

const STATES: Record<Exclude<ToolState, 'callable'> | 'absent', string> = {
  absent: 'the request does not offer it',
  deferred: 'it is still deferred',
  'held-back': 'the request rules it out',
};

function fixForUnoffered(name: string, script: Scenario, { view }: RequestContext): string {
  const gate = capabilityOf(script, name);
  if (gate) return `Have the agent reveal the tool once ${gate.id} has loaded.`;
  if (view.access.has(name))
    return 'Put a search step that finds it before the call. If the agent searches with a function, name that under "search_tool".';
  const callable = [...view.access].flatMap(([other, { state }]) => (state === 'callable' ? other : []));
  const where =
    name === script.loader.name ? 'Name the agent\'s own loader under "loader".' : 'Call a tool that the agent has.';
  return `${where} ${suggest(name, callable)}`;
}

function stepName(position: number, { script }: Scenario): string {
  return `step ${position}${script ? ` of ${script}` : ''}`;
}

function aboutCall(
  { name, position }: MadeCall,
  script: Scenario,
  { request }: RequestContext,
): Pick<Mismatch, 'subject' | 'request' | 'location'> {
  return {
    subject: `${name} in ${stepName(position, script)}`,
    request: request.number,
    location: script.locate(['steps', position - 1]),
  };
}

export function notOffered(call: MadeCall, script: Scenario, context: RequestContext): Mismatch {
  const { view } = context;
  const state = (view.access.get(call.name)?.state ?? 'absent') as keyof typeof STATES;
  return {
    ...aboutCall(call, script, context),
    cause: 'not-offered',
    severity: view.obscured ? 'warning' : 'error',
    pointer: '',
    message: `The script calls ${call.name} in ${stepName(call.position, script)}, but ${STATES[state]}.`,
    fix: fixForUnoffered(call.name, script, context),
  };
}

/** `index` is that of the result in the request's history, or -1. */
function quoteResult(index: number, { request }: RequestContext): Pick<Mismatch, 'pointer' | 'after'> {
  const { history } = request.prompt;
  const result = history.blocks[index];
  return result ? { pointer: history.pointer(index), after: textIn(result).slice(0, LONGEST_QUOTE) } : { pointer: '' };
}

export function toolError(call: MadeCall, index: number, script: Scenario, context: RequestContext): Mismatch {
  return {
    ...aboutCall(call, script, context),
    ...quoteResult(index, context),
    cause: 'tool-error',
    severity: 'error',
    message: `The agent answered the call to ${call.name} in ${stepName(call.position, script)} with an error.`,
    fix: 'Give the step "args" that the tool accepts, and see that the agent can run it. If the error is meant, put its text in "expect_result".',
  };
}

export function unexpectedResult(call: MadeCall, index: number, script: Scenario, context: RequestContext): Mismatch {
  const fault = index < 0 ? 'is not in the request' : 'lacks the expected text';
  return {
    ...aboutCall(call, script, context),
    ...quoteResult(index, context),
    cause: 'unexpected-result',
    severity: 'error',
    message: `The result of ${call.name} in ${stepName(call.position, script)} ${fault}.`,
    before: call.expectResult?.slice(0, LONGEST_QUOTE),
    fix: 'Mend the tool or its "args", or change "expect_result".',
  };
}

export function extraRequest({ script }: Scenario, { request }: RequestContext): Mismatch {
  return {
    cause: 'extra-request',
    severity: 'error',
    subject: script,
    request: request.number,
    pointer: '',
    message: `The agent went on after the last step${script ? ` of ${script}` : ''}, and got a 400.`,
    fix: 'Add a step for each further turn, or have the agent stop where the script does.',
  };
}

export function refusedRequest(cause: 'bad-request' | 'unsupported-request', reason: string): Mismatch {
  const severity = cause === 'bad-request' ? 'error' : 'warning';
  return { cause, severity, subject: reason, pointer: '', message: `A request got a 400. ${reason}` };
}

export function endedWell(ending: Ending): boolean {
  return ending.kind === 'exit' && ending.code === 0;
}

export function describeEnding(ending: Ending): string {
  if (ending.kind === 'interrupted') return 'The run was interrupted.';
  if (ending.kind === 'timeout') return `The agent was stopped after ${ending.seconds} s.`;
  return ending.signal ? `The agent was ended by ${ending.signal}.` : `The agent exited with code ${ending.code}.`;
}

const ENDINGS = {
  exit: { cause: 'agent-failed', fix: 'Its own output, on standard error, may say why.' },
  timeout: { cause: 'timeout', fix: 'Have the agent exit after its last turn, or raise --timeout.' },
  interrupted: { cause: 'interrupted' },
} as const;

function describeStop({ script, step }: Stop): string {
  const name = script.script ? `The script ${script.script}` : 'The script';
  return `${name} got no further than step ${step.position} of ${script.steps.length} (${step.label}).`;
}

export function failedAgent(ending: Ending, stop: Stop | undefined): Mismatch {
  return {
    ...ENDINGS[ending.kind],
    severity: 'error',
    pointer: '',
    message: describeEnding(ending) + (stop ? ` ${describeStop(stop)}` : ''),
    location: stop?.script.locate(['steps', stop.step.position - 1]),
  };
}

/** `afresh` is a later request that opened a conversation which stopped short too. */
export function stepsLeft(stop: Stop, { sideCalls, afresh }: { sideCalls: number; afresh?: number }): Mismatch {
  const { script, step } = stop;
  const shorten =
    step.kind === 'user'
      ? 'The agent supplies the user turns: have it take one for each "user" step, or shorten the script.'
      : "Have the agent send each tool's result back and go on, or shorten the script.";
  const message = [
    describeStop(stop),
    afresh &&
      `Request ${afresh} then came without that history. If it is the next turn, the history was lost or summarised.`,
    sideCalls && `${counted(sideCalls, 'side call')} used up no step.`,
  ];
  return {
    cause: 'steps-left',
    severity: 'error',
    subject: stepName(step.position, script),
    pointer: '',
    message: message.filter(Boolean).join(' '),
    fix: afresh
      ? 'Send the whole history, or add a "compact" step where a summary is meant. Give a test that takes other turns its own entry in "scripts".'
      : shorten,
    location: script.locate(['steps', step.position - 1]),
  };
}

export function unplayedScript({ script }: Scenario, scenario: Scenario): Mismatch {
  return {
    cause: 'script-unplayed',
    severity: 'error',
    subject: script,
    pointer: '',
    message: `No request played the script ${script}.`,
    fix: 'Mend its "match", or remove it. A request plays only the first script that it matches.',
    location: scenario.locate(['scripts', scenario.scripts.findIndex(({ name }) => name === script)]),
  };
}

/** `mayBeUnasked`: with no steps, the command is started twice by default. */
export function silentStart(start: number, mayBeUnasked: boolean): Mismatch {
  return {
    cause: 'silent-start',
    severity: mayBeUnasked ? 'warning' : 'error',
    pointer: '',
    message: `Start ${start} of the command held no conversation, so it was not compared with the others.`,
    fix: 'Have each start do the same work, or pass --repeat 1.',
  };
}

/** Separate questions and an agent that forgets each turn send the same requests, so this cannot be an error. */
export function noHistory(openings: number, secondRequest: number | undefined): Mismatch {
  return {
    cause: 'no-history',
    severity: 'warning',
    request: secondRequest,
    pointer: '',
    message: `The agent sent ${openings} different requests and none continued another, so no history was checked. If they are turns of one conversation, the history is lost or rewritten.`,
    fix: 'Send earlier turns back as messages. To have it decided, run a scenario with a "user" and a "say" step for each turn of one conversation.',
  };
}

export const scriptMismatch: Rule<Cause> = {
  summary: 'In run: the agent and the script did not agree.',
  explanation: [
    'A run that went off its script did not test what the scenario says. A scripted call is made even if its tool is not on offer, so that the requests after it are still checked.',
  ],
  causes: {
    'not-offered': 'The script called a tool that the request did not make callable.',
    'tool-error': "The agent marked a scripted call's result as an error. OpenAI's formats have no such mark.",
    'unexpected-result': 'A tool\'s result lacks the text of its step\'s "expect_result".',
    'steps-left': 'A conversation stopped before its script did, or went on without its history.',
    'script-unplayed': 'No request matched an entry of "scripts".',
    'extra-request': 'The agent went on after the script had ended.',
    'agent-failed': 'The agent exited with a code other than 0, or on a signal.',
    timeout: 'The agent was still running at the time limit.',
    interrupted: 'The run was stopped from outside, as by Ctrl-C.',
    'silent-start': 'The command was started again, and held no conversation.',
    'no-history': 'With no steps, each request opened a conversation: separate questions, or a lost history (warning).',
    'bad-request': 'A request could not be read, named a response that does not exist, or passed a limit.',
    'unsupported-request': 'A request went to a route that no script can answer, such as embeddings (warning).',
  },
};
