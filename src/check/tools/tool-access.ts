// What one request lets the model see and call, from its `tools` and from every reveal in its history.
import type { Block, ToolEvent } from '../../wire/block';
import type { Section } from '../../wire/section';

/** `held-back`: declared, but `tool_choice` or a removal rules it out. */
export type ToolState = 'deferred' | 'held-back' | 'callable';

/** A block that bears on tools. It has no section if it stands in history that the server holds. */
export interface Carrier {
  block: Block;
  section?: Section;
  index: number;
}

export interface Spot {
  carrier: Carrier;
  event: ToolEvent;
}

export interface Access {
  state: ToolState;
  declared: Spot;
  available?: Spot;
  /** The first spot in each channel that the tool is in. */
  spots: Spot[];
}

/** Requests share these, so a change makes a new map and new entries. */
export type ToolAccess = ReadonlyMap<string, Access>;

export function pointerOf({ carrier, event }: Spot): string {
  return carrier.section?.pointer(carrier.index, event.path) ?? '';
}

export function carriersIn(section: Section): Carrier[] {
  return section.changes.map((index) => ({ block: section.blocks[index] as Block, section, index }));
}

function changed(access: Access | undefined, spot: Spot): Access {
  const { action, channel, deferred } = spot.event;
  const reveals = action === 'enable' || (action === 'define' && !deferred);
  const state = reveals ? 'callable' : action === 'define' ? 'deferred' : 'held-back';
  if (!access) return { state, declared: spot, available: reveals ? spot : undefined, spots: [spot] };
  const { declared, available, spots } = access;
  const isNewChannel = state !== 'held-back' && spots.every(({ event }) => event.channel !== channel);
  return {
    state,
    declared,
    available: reveals && access.state !== 'callable' ? spot : available,
    spots: isNewChannel ? [...spots, spot] : spots,
  };
}

function apply(tools: Map<string, Access>, spot: Spot): void {
  const { action, name } = spot.event;
  if (action === 'define' || (action !== 'clear' && tools.has(name))) tools.set(name, changed(tools.get(name), spot));
  else {
    for (const [member, access] of tools) {
      if (action === 'clear' || access.declared.event.group === name) tools.set(member, changed(access, spot));
    }
  }
}

/** `access` after the changes from `start` on. */
export function withChanges(access: ToolAccess, changes: Carrier[], start: number): ToolAccess {
  if (start >= changes.length) return access;
  const tools = new Map(access);
  changes.slice(start).forEach((carrier) => {
    carrier.block.events?.forEach((event) => {
      apply(tools, { carrier, event });
    });
  });
  return tools;
}

export function restrict(access: ToolAccess, allowed: string[]): ToolAccess {
  const names = new Set(allowed);
  const tools = new Map(access);
  for (const [name, entry] of access) {
    const isAllowed = names.has(name) || names.has(entry.declared.event.group ?? name);
    if (entry.state === 'callable' && !isAllowed) tools.set(name, { ...entry, state: 'held-back' });
  }
  return tools;
}
