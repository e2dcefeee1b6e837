// The bytes cannot show these, so the scripted provider reports them itself.

import { textOf } from '../../json/value';
import type { Scenario, Step } from '../../scenario/scenario';
import { capabilityOf } from '../../scenario/script';
import { counted, suggest } from '../../support/text';
import { partOf } from '../../wire/block';
import type { ToolState } from '../tools/tool-access';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

/** How the agent's process ended. */
export type Ending =
  | { kind: 'exit'; code: number | null; signal: string | null }
  | { kind: 'timeout'; seconds: number }
  | { kind: 'interrupted' };

const LONGEST_QUOTE = 200;

const STATES: Record<Exclude<ToolState, 'callable'> | 'absent', string> = {
  absent: 'the request does not offer it',
  deferred: 'it is still deferred',
  'held-back': 'the request rules it out',
};

function fixForUnoffered(name: string, { scenario, view }: RequestContext): string {
  const gate = scenario && capabilityOf(scenario, name);
  if (gate) return `Have the agent reveal the tool once ${gate.id} has loaded.`;
  if (view.access.has(name))
    return 'Put a search step that finds it before the call. If the agent searches with a function, name that under "search_tool".';
  const callable = [...view.access].flatMap(([other, { state }]) => (state === 'callable' ? other : []));
  const where =
    name === scenario?.loader.name ? 'Name the agent\'s own loader under "loader".' : 'Call a tool that the agent has.';
  return `${where} ${suggest(name, callable)}`;
}

/** `position` is that of the step which makes the call. */
export function notOffered(name: string, position: number, context: RequestContext): Draft {
  const { request, view, scenario } = context;
  return {
    cause: 'not-offered',
    severity: view.obscured ? 'warning' : 'error',
    request: request.number,
    pointer: '',
    message: `Step ${position} calls ${name}, but ${STATES[(view.access.get(name)?.state ?? 'absent') as keyof typeof STATES]}.`,
    fix: fixForUnoffered(name, context),
    location: scenario?.locate(['steps', position - 1]),
  };
}

/** `index` is that of the result in the request's history. */
export function toolError(name: string, index: number, { request }: RequestContext): Draft {
  const { history } = request.prompt;
  const result = history.blocks[index];
  return {
    cause: 'tool-error',
    severity: 'error',
    request: request.number,
    pointer: history.pointer(index),
    message: `The agent answered the call to ${name} in step ${request.step} with an error.`,
    after: textOf(result && partOf(result).content).slice(0, LONGEST_QUOTE),
    fix: 'Give the step "args" that the tool accepts, and see that the agent can run it. Allow this if the error is meant.',
  };
}

export function extraRequest({ request }: RequestContext): Draft {
  return {
    cause: 'extra-request',
    severity: 'error',
    request: request.number,
    pointer: '',
    message: 'The agent went on after the last step, and got a 400.',
    fix: 'Add a step for each further turn, or have the agent stop where the script does.',
  };
}

export function refusedRequest(cause: 'bad-request' | 'unsupported-request', reason: string): Draft {
  return {
    cause,
    severity: cause === 'bad-request' ? 'error' : 'warning',
    pointer: '',
    message: `A request got a 400. ${reason}`,
  };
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
};

/** One finding at most: steps that are left over after a crash are part of the crash. */
export function unfinishedRun(
  scenario: Scenario,
  ending: Ending | undefined,
  waitingAt: Step | undefined,
  sideRequests: number,
): Draft | undefined {
  const failed = ending && !(ending.kind === 'exit' && ending.code === 0) ? ending : undefined;
  if (!failed && !waitingAt) return undefined;
  const message = [
    failed && describeEnding(failed),
    waitingAt &&
      `The script got no further than step ${waitingAt.position} of ${scenario.steps.length} (${waitingAt.label}).`,
    waitingAt &&
      sideRequests > 0 &&
      `${counted(sideRequests, 'request')} used up no step, having no tools or being another agent's.`,
  ];
  const fix =
    waitingAt?.kind === 'user'
      ? 'The agent supplies the user turns: have it take one for each "user" step, or shorten the script.'
      : "Have the agent send each tool's result back and go on, or shorten the script.";
  return {
    ...(failed ? ENDINGS[failed.kind] : { cause: 'steps-left', fix }),
    severity: 'error',
    pointer: '',
    message: message.filter(Boolean).join(' '),
    location: waitingAt && scenario.locate(['steps', waitingAt.position - 1]),
  };
}

export const scriptMismatch: Rule = {
  summary: 'In run: the agent and the script did not agree.',
  explanation: [
    'A run that went off its script did not test what the scenario says. A scripted call is made even if its tool is not on offer, so that the requests after it are still checked.',
  ],
  causes: {
    'not-offered': 'The script called a tool that the request did not make callable.',
    'tool-error': "The agent marked a scripted call's result as an error. OpenAI's formats have no such mark.",
    'steps-left': 'The agent ended before the script did.',
    'extra-request': 'The agent went on after the script had ended.',
    'agent-failed': 'The agent exited with a code other than 0, or on a signal.',
    timeout: 'The agent was still running at the time limit.',
    interrupted: 'The run was stopped from outside, as by Ctrl-C.',
    'bad-request': 'A request could not be read, or named a response that does not exist.',
    'unsupported-request': 'A request went to a route that no script can answer, such as embeddings (warning).',
  },
};
