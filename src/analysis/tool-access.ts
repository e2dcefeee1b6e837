// What one request lets the model see and call, from its `tools` and from every reveal in its history.
import type { Block, Channel, ToolEvent } from '../wire/block';
import type { Section } from '../wire/section';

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
  channels: Map<Channel, Spot>;
}

export type ToolAccess = Map<string, Access>;

export function pointerOf({ carrier, event }: Spot): string {
  return carrier.section?.pointer(carrier.index, event.path) ?? '';
}

export function carriersIn(section: Section): Carrier[] {
  return section.changes.map((index) => ({ block: section.blocks[index] as Block, section, index }));
}

function apply(tools: ToolAccess, spot: Spot): void {
  const { action, name, channel, deferred } = spot.event;
  if (action === 'define' && !tools.has(name))
    tools.set(name, { state: 'deferred', declared: spot, channels: new Map() });
  const one = tools.get(name);
  const named = one
    ? [one]
    : [...tools.values()].filter(({ declared }) => action === 'clear' || declared.event.group === name);
  for (const access of named) {
    const reveals = action === 'enable' || (action === 'define' && !deferred);
    if (reveals && access.state !== 'callable') access.available = spot;
    access.state = reveals ? 'callable' : action === 'define' ? 'deferred' : 'held-back';
    if ((action === 'define' || reveals) && !access.channels.has(channel)) access.channels.set(channel, spot);
  }
}

export function toolAccess(declared: Section, changes: Carrier[], allowed: string[] | undefined): ToolAccess {
  const tools: ToolAccess = new Map();
  for (const carrier of [...carriersIn(declared), ...changes])
    for (const event of carrier.block.events ?? []) apply(tools, { carrier, event });
  const names = allowed && new Set(allowed);
  for (const [name, access] of names ? tools : []) {
    if (access.state === 'callable' && !names?.has(name) && !names?.has(access.declared.event.group ?? name))
      access.state = 'held-back';
  }
  return tools;
}
