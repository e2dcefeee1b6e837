// Decides whether a request is the script's next one. A wrong guess would use up a step on a title or a sub-agent.
import { isOtherAgent } from '../../check/link/relation';
import type { Call } from '../../resolver/conversation';
import type { Block } from '../../wire/block';
import { type Asked, forcedTool, mentions } from './request';

type Casting = 'scripted' | 'retry' | 'summariser' | 'side';

/** Where the script stands. */
export interface Cue {
  /** The newest scripted request, and the calls that it got. */
  last?: { asked: Asked; calls: Call[] };
  /** The scenario lists or calls a tool. */
  usesTools: boolean;
  /** The tools that the next model step calls. */
  nextCalls: string[];
  /** The newest user step, up to the next model step. */
  userText?: string;
  /** Of a `compact` step that comes before the next model step. */
  summary?: string;
  summarised: boolean;
}

/** Each format puts a prefix of its own before a call's id. */
export function belongsTo({ callId }: Block, { id }: Call): boolean {
  return callId?.replace(/^[a-z]+_/, '') === id;
}

const hasTools = ({ tools }: Asked): boolean => tools.blocks.length > 0;

function sharesTool(earlier: Asked, later: Asked): boolean {
  const names = new Set(earlier.tools.blocks.map(({ name }) => name));
  return later.tools.blocks.some(({ name }) => names.has(name));
}

function isSameAgent(earlier: Asked, later: Asked): boolean {
  // Agents with no system text can be told apart only by their tools.
  return (!hasTools(earlier) || sharesTool(earlier, later)) && !isOtherAgent(earlier, later);
}

function repeats({ prompt: earlier }: Asked, { prompt: later }: Asked): boolean {
  // In a server-side conversation, a user who says "yes" twice sends the same body twice.
  if (later.held?.conversation) return false;
  return earlier.history.key === later.history.key && earlier.held?.previousResponse === later.held?.previousResponse;
}

export function cast(asked: Asked, { last, usesTools, nextCalls, userText, summary, summarised }: Cue): Casting {
  const { history, held } = asked.prompt;
  const forced = forcedTool(asked);
  if (last && repeats(last.asked, asked)) return isSameAgent(last.asked, asked) ? 'retry' : 'side';
  if (forced && !nextCalls.includes(forced)) return 'side';
  if (!last) return hasTools(asked) || !usesTools ? 'scripted' : 'side';

  const sameAgent = isSameAgent(last.asked, asked);
  const lostTools = hasTools(last.asked) && !hasTools(asked);
  if (summary !== undefined) {
    const shrank = !held && history.blocks.length <= last.asked.prompt.history.blocks.length;
    if (!lostTools && (mentions(asked, summary) || (sameAgent && (shrank || summarised)))) return 'scripted';
    return 'summariser';
  }
  // A hand-off changes tools and system text, and a loop's last request may go without tools; both hold the results.
  if (history.blocks.some((block) => last.calls.some((call) => belongsTo(block, call))))
    return lostTools && nextCalls.length ? 'side' : 'scripted';
  const holdsUserText = userText !== undefined && mentions(asked, userText);
  const underWay = held !== undefined || history.blocks.some(({ role }) => role === 'model');
  // A sub-agent may be a copy of the agent, but it starts a history of its own.
  if (last.calls.length) return sameAgent && (underWay || holdsUserText) ? 'scripted' : 'side';
  // Tools and system text may both change at a new user turn: that is a fault to report, not another agent.
  const goesOn = underWay && hasTools(asked) && (holdsUserText || sharesTool(last.asked, asked));
  return sameAgent || goesOn ? 'scripted' : 'side';
}
