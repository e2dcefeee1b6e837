// Lets an agent talk for a while with no script, to learn what it sends.

import type { Scenario } from '../scenario/scenario';
import type { Capture } from '../wire/capture';
import { placedRequests } from './check-run';
import { type LaunchOptions, launch } from './process/launch';
import { ScriptedProvider } from './script/provider';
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

/** `scenario` has no steps, so none of the agent's tools run. */
export async function watchAgent(command: string[], scenario: Scenario, options: LaunchOptions): Promise<Capture[]> {
  const provider = new StoppingProvider(scenario);
  await launch(command, provider, { ...options, repeat: 1, signal: provider.stopper.signal });
  return placedRequests(provider).map(({ capture }) => capture);
}
