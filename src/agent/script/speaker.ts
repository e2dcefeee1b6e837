// Whose request this is. A guard or a title may be sent the whole history, so holding our answer is not enough.
import { isOtherAgent, isSameAgent } from '../../check/link/agents';
import { asString } from '../../json/value';
import type { Scenario } from '../../scenario/scenario';
import { agentStepsDue, isOver, type Progress, summaryDue, toolsCalledIn, toolsCalledNext } from './progress';
import { extendsHistory, forcedTool, hasTools, type ModelRequest, mentions, offersTool, textsOf } from './request';
import { depthReached, isNewest, ranked, type Turn } from './turn';

/** A shorter argument, such as an order's number, may stand in another test's words by chance. */
const SHORTEST_QUOTED_TASK = 16;

/** A forced tool that the script does not call next is a side call's way to get a structured result. */
export function allowsNextStep(progress: Progress, request: ModelRequest): boolean {
  const forced = forcedTool(request);
  return !forced || !progress.script.steps.length || toolsCalledNext(progress).includes(forced);
}

/** The agent that a `handoff` step passes the conversation to. */
export function takesOver({ progress }: Turn, request: ModelRequest): boolean {
  const isDue = agentStepsDue(progress).some(({ kind }) => kind === 'handoff');
  return isDue && (hasTools(request) || !toolsCalledNext(progress).length);
}

function bringsNextUserTurn({ progress, request: earlier }: Turn, request: ModelRequest): boolean {
  const text = agentStepsDue(progress).findLast((step) => step.kind === 'user')?.text;
  return text !== undefined && mentions(request, text) && !mentions(earlier, text);
}

/** The conversation goes on under other tools or system text. That is a fault to report, and no side call. */
export function isChangedAgent(turn: Turn, request: ModelRequest): boolean {
  const { request: earlier, progress } = turn;
  if (isOver(progress)) return false;
  const awaitsResults = progress.calls.length > 0;
  const isRelated = !isOtherAgent(earlier, request);
  if (hasTools(request)) return isRelated || awaitsResults || bringsNextUserTurn(turn, request);
  if (toolsCalledNext(progress).length) return false;
  // With no tools, only the system text is left to go by. A loop's last request may drop them to make the model answer.
  if (request.system.blocks.length) return isRelated;
  return !earlier.system.blocks.length && (awaitsResults || !hasTools(earlier));
}

/** Whether a request that holds none of our answers is still this conversation's next, with its history gone. */
export function followsWithoutHistory(turn: Turn, request: ModelRequest, newest: Turn | undefined): boolean {
  // A handoff may pass on none of the history.
  if (!isSameAgent(turn.request, request)) return hasTools(request) && takesOver(turn, request);
  if (turn.summariser || summaryDue(turn.progress) !== undefined) return true;
  // A guard sees each user turn on its own too, but it has no tools, and the agent speaks between two of its calls.
  return (hasTools(request) || turn.depth > 1 || turn === newest) && bringsNextUserTurn(turn, request);
}

/** Before a `compact` step, the agent's own request is the summariser's until its history has shrunk. */
export function asksForSummary({ progress, request: earlier, summariser }: Turn, request: ModelRequest): boolean {
  const summary = summaryDue(progress);
  if (summary === undefined || mentions(request, summary)) return false;
  if (request.prompt.held) return !summariser;
  const lengthOf = ({ prompt }: ModelRequest): number => prompt.history.blocks.length;
  // An agent that does not like the summary asks again.
  if (summariser) return extendsHistory(earlier, request) && lengthOf(request) === lengthOf(summariser);
  return lengthOf(request) > lengthOf(earlier);
}

/** A sub-agent may be a copy of the agent. Its task is then an argument of the call that is waiting for it. */
export function isTaskFrom({ progress, request: caller }: Turn, request: ModelRequest): boolean {
  const args = progress.calls.flatMap((call) => Object.values(call.args)).flatMap((value) => asString(value) ?? []);
  const isTask = (arg: string, text: string): boolean =>
    (text === arg || (arg.length >= SHORTEST_QUOTED_TASK && text.includes(arg))) && !mentions(caller, arg);
  return textsOf(request, 'user').some((text) => args.some((arg) => isTask(arg, text)));
}

function offersScriptedTool(request: ModelRequest, script: Scenario): boolean {
  const called = script.steps.flatMap((step) => toolsCalledIn(step, script));
  return [...called, ...script.tools.map(({ name }) => name)].some((name) => offersTool(request, name));
}

/** Of the first turns that played the main script, the one that is most surely the main agent's. */
export function mainOpening(openings: Turn[]): Turn | undefined {
  const [first] = openings;
  // In a suite there may be very many, and all with one head.
  const hasFirstHead = ({ request }: Turn): boolean =>
    request.tools === first?.request.tools && request.system === first.request.system;
  if (openings.every(hasFirstHead)) return first;
  return ranked(openings, (turn) => [
    offersScriptedTool(turn.request, turn.progress.script),
    depthReached(turn),
    hasTools(turn.request),
    turn.request.system.size,
  ])[0];
}

/** Whether a first request plays the main script. A side call may come first, so a likelier agent may play it too. */
export function opensMainScript(script: Scenario, openings: Turn[], request: ModelRequest): boolean {
  const usesTools =
    script.tools.length > 0 || script.steps.some((step) => step.kind === 'model' && step.actions.length);
  const main = mainOpening(openings)?.request;
  if (!main) return hasTools(request) || !usesTools;
  if (isSameAgent(main, request) && (hasTools(main) || main.prompt.model === request.prompt.model)) return true;
  if (usesTools) return offersScriptedTool(request, script) && !offersScriptedTool(main, script);
  return !hasTools(main) && openings.every(isNewest);
}
