// Where each tool is first declared and first callable, over a whole run.
import type { Channel } from '../wire/block';
import type { Sent } from './sent';
import { pointerOf, type Spot, type ToolAccess, type ToolState } from './tool-access';

export interface Appearance {
  request: number;
  step: number | null;
  pointer: string;
  channel: Channel;
}

export interface ToolHistory {
  declared: Appearance | null;
  available: Appearance | null;
  channels: Map<Channel, Appearance>;
  /** Each request at which the state differs from the request before. It starts as `absent`. */
  states: { request: number; state: ToolState | 'absent' }[];
  /** It was deferred, revealed, or added to a conversation under way. */
  dynamic: boolean;
}

/** Interleaved conversations could flip a state on every request. */
const MOST_STATE_CHANGES = 200;

export class Timeline {
  readonly tools = new Map<string, ToolHistory>();
  private latest: ToolAccess = new Map();

  /** `earlier` is what the request that `sent` continues had on offer. */
  record(sent: Sent, access: ToolAccess, earlier: ToolAccess | undefined): void {
    if (access === this.latest) return;
    const appearance = (spot: Spot): Appearance => ({
      request: sent.number,
      step: sent.step ?? null,
      pointer: pointerOf(spot),
      channel: spot.event.channel,
    });
    const setState = ({ states }: ToolHistory, state: ToolState | 'absent'): void => {
      if (states.at(-1)?.state !== state && states.length < MOST_STATE_CHANGES)
        states.push({ request: sent.number, state });
    };
    for (const [name, { state, declared, available, channels }] of access) {
      const history = this.tools.get(name) ?? {
        declared: appearance(declared),
        available: null,
        channels: new Map(),
        states: [],
        dynamic: false,
      };
      this.tools.set(name, history);
      if (state === 'callable' && available) history.available ??= appearance(available);
      for (const [channel, spot] of channels)
        if (!history.channels.has(channel)) history.channels.set(channel, appearance(spot));
      history.dynamic ||= state !== 'callable' || declared.event.channel !== 'tools' || earlier?.has(name) === false;
      setState(history, state);
    }
    for (const name of this.latest.keys())
      if (!access.has(name)) setState(this.tools.get(name) as ToolHistory, 'absent');
    this.latest = access;
  }
}
