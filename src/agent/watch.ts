// Lets an agent talk for a while with no script, to learn what it sends.

import { isSameAgent } from '../check/link/agents';
import type { Scenario } from '../scenario/scenario';
import type { Capture } from '../wire/capture';
import { placedRequests } from './check-run';
import { type LaunchOptions, launch } from './process/launch';
import { conversationsOf, mainTurnOf } from './script/conversations';
import { ScriptedProvider } from './script/provider';
import { textsOf } from './script/request';
import { type Turn, turnsUpTo } from './script/turn';
import type { Incoming, Outgoing } from './transport/exchange';

/** An agent that has sent nothing more for this long is waiting for a person, or is a server. */
const QUIET_MS = 3000;
/** An agent that loops until it gets a tool call would never go quiet. */
const MOST_REQUESTS = 100;

class StoppingProvider extends ScriptedProvider {
  readonly stopper = new AbortController();
  private quiet: NodeJS.Timeout | undefined;

  override answer(incoming: Incoming): Outgoing {
    const outgoing = super.answer(incoming);
    if (this.model.turns.length)
      this.quiet = this.quiet?.refresh() ?? setTimeout(() => this.stopper.abort(), QUIET_MS).unref();
    if (this.received.length >= MOST_REQUESTS) this.stopper.abort();
    return outgoing;
  }
}

/** A request's newest user text, and what the agent was answered. */
export interface Exchange {
  user: string;
  answer: string;
}

export interface Watched {
  /** The main agent's conversations, the longest first. */
  conversations: Exchange[][];
  /** The requests of the first. */
  captures: Capture[];
}

function exchangeOf({ request, reply }: Turn): Exchange {
  const [answer = ''] = reply.parts.flatMap((part) => (part.kind === 'text' ? part.text : []));
  return { user: textsOf(request, 'user').at(-1) ?? '', answer };
}

/** `scenario` has no steps, so none of the agent's tools run. */
export async function watchAgent(command: string[], scenario: Scenario, options: LaunchOptions): Promise<Watched> {
  const provider = new StoppingProvider(scenario);
  await launch(command, provider, { ...options, repeat: 1, signal: provider.stopper.signal });
  const { turns } = provider.model;
  const main = mainTurnOf(turns);
  const conversations = conversationsOf(turns)
    .filter(({ last }) => main && isSameAgent(main.request, last.opening))
    .sort((a, b) => b.last.depth - a.last.depth);
  return {
    conversations: conversations.map(({ last }) => turnsUpTo(last).map(exchangeOf)),
    captures: placedRequests(provider)
      .map(({ capture }) => capture)
      .filter(({ conversation }) => conversation === conversations[0]?.label),
  };
}
