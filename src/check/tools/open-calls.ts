import { ensure } from '../../support/collections';
import type { Block } from '../../wire/block';

/** Calls that have no result yet. A turn may hold thousands, so a result finds its own without a search. */
export class OpenCalls {
  /** By id, or by name where there is none, as Gemini allows. Some servers give many calls one id. */
  private readonly waiting = new Map<string | undefined, { calls: Block[]; answered: number }>();

  constructor(calls: Block[]) {
    for (const call of calls) this.add(call);
  }

  add(call: Block): void {
    ensure(this.waiting, call.callId ?? call.name, () => ({ calls: [], answered: 0 })).calls.push(call);
  }

  /** The call that a result answers, which is then no longer open. */
  answer({ callId, name }: Block): Block | undefined {
    const key = [callId ?? name, name].find((it) => this.waiting.has(it)) ?? callId ?? this.keyOfCallTo(name);
    const queue = this.waiting.get(key);
    const call = queue?.calls[queue.answered++];
    if (queue?.answered === queue?.calls.length) this.waiting.delete(key);
    return call;
  }

  remaining(): Block[] {
    return [...this.waiting.values()].flatMap(({ calls, answered }) => calls.slice(answered));
  }

  /** For a result that leaves out the id that its call has. */
  private keyOfCallTo(name: string | undefined): string | undefined {
    for (const [key, { calls }] of this.waiting) if (calls[0]?.name === name) return key;
    return undefined;
  }
}
