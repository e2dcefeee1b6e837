// Where each tool is first declared and first callable, over a whole run.
import type { Channel } from '../../wire/block';
import type { CheckedRequest } from '../request';
import { type Access, pointerOf, type Spot, type ToolAccess, type ToolState } from './tool-access';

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

type Moment = Pick<CheckedRequest, 'number' | 'step'>;

const isDynamic = ({ state, declared }: Access): boolean => state !== 'callable' || declared.event.channel !== 'tools';

function appearanceOf({ number, step }: Moment, spot: Spot): Appearance {
  return { request: number, step: step ?? null, pointer: pointerOf(spot), channel: spot.event.channel };
}

export class Timeline {
  private readonly tools = new Map<string, ToolHistory>();
  /** The only offer so far, if its tools are all plain. A log of one request a file has a timeline for each. */
  private plain: { moment: Moment; access: ToolAccess } | undefined;
  /** How often the offer differed from the one before. Where agents take turns, only new offers are then looked at. */
  private switches = 0;
  private latest: ToolAccess = new Map();
  /** Conversations that take turns mostly offer the same tools. Each offer is kept with one that it was found to equal. */
  private readonly alike = new WeakMap<ToolAccess, ToolAccess>();

  /** `earlier` is what the request that `request` continues had on offer. */
  record(request: CheckedRequest, access: ToolAccess, earlier: ToolAccess | undefined): void {
    if (access === earlier && this.switches >= MOST_STATE_CHANGES) return;
    const isUnchanged = !earlier || earlier === access;
    if (isUnchanged && !this.plain && !this.tools.size && ![...access.values()].some(isDynamic))
      this.plain = { moment: { number: request.number, step: request.step }, access };
    if (isUnchanged && access === this.plain?.access) return;
    this.notePlainOffer();
    if (access !== this.latest && this.alike.get(access) !== this.latest) this.noteOffer(request, access);
    if (isUnchanged) return;
    access.forEach((_, name) => {
      if (!earlier.has(name)) (this.tools.get(name) as ToolHistory).dynamic = true;
    });
  }

  /** Without `withPlain`, tools that were always plain may be left out. */
  histories(withPlain: boolean): Map<string, ToolHistory> {
    if (withPlain) this.notePlainOffer();
    return this.tools;
  }

  private notePlainOffer(): void {
    if (this.plain) this.noteOffer(this.plain.moment, this.plain.access);
    this.plain = undefined;
  }

  private noteOffer(request: Moment, access: ToolAccess): void {
    const { latest } = this;
    let changed = false;
    const setState = ({ states }: ToolHistory, state: ToolState | 'absent'): void => {
      changed = true;
      if (states.length < MOST_STATE_CHANGES) states.push({ request: request.number, state });
    };
    access.forEach((entry, name) => {
      const previous = latest.get(name);
      if (entry === previous) return;
      const history = this.note(name, entry, request);
      history.dynamic ||= isDynamic(entry);
      if (entry.state !== previous?.state) setState(history, entry.state);
    });
    latest.forEach((_, name) => {
      if (!access.has(name)) setState(this.tools.get(name) as ToolHistory, 'absent');
    });
    this.switches += Number(changed);
    if (changed) this.latest = access;
    else this.alike.set(access, latest);
  }

  private note(name: string, { state, declared, available, spots }: Access, request: Moment): ToolHistory {
    const history = this.tools.get(name) ?? {
      declared: null,
      available: null,
      channels: new Map(),
      states: [],
      dynamic: false,
    };
    this.tools.set(name, history);
    for (const spot of spots)
      if (!history.channels.has(spot.event.channel))
        history.channels.set(spot.event.channel, appearanceOf(request, spot));
    history.declared ??= history.channels.get(declared.event.channel) ?? null;
    if (state === 'callable' && available)
      history.available ??=
        available === declared && history.states.length === 0 ? history.declared : appearanceOf(request, available);
    return history;
  }
}

/** The timelines of files that were judged as one stream, the earliest first. */
export function joinTimelines(timelines: Timeline[]): Map<string, ToolHistory> {
  const joined = new Map<string, ToolHistory>();
  for (const timeline of timelines) {
    for (const [name, later] of timeline.histories(true)) {
      const earlier = joined.get(name) ?? later;
      joined.set(name, {
        ...earlier,
        declared: earlier.declared ?? later.declared,
        available: earlier.available ?? later.available,
        channels: new Map([...later.channels, ...earlier.channels]),
      });
    }
  }
  return joined;
}
