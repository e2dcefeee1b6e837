// Follows, along each conversation, which tools are on offer and which capabilities are loaded.
import { type Block, partOf } from '../wire/block';
import { asString, valueAt } from '../wire/json';
import { tryParseJson } from '../wire/parse';
import type { Prompt } from '../wire/prompt';
import type { Section } from '../wire/section';
import type { Link } from './kinship';
import type { Sent } from './sent';
import { type Carrier, carriersIn, type ToolAccess, toolAccess } from './tool-access';

export interface ToolView {
  access: ToolAccess;
  changes: Carrier[];
  /** Each loaded capability, with the index of its result in this request's history, or -1 if the server holds it. */
  loaded: Map<string, number>;
  /** Loaded at some point, although the history may no longer say so. */
  everLoaded: Set<string>;
  /** History that the server holds, and that we cannot see, may hold a load or a reveal. */
  obscured: boolean;
}

interface Loader {
  name: string;
  argument: string;
}

export class ToolTracker {
  private readonly views = new WeakMap<Sent, ToolView>();
  private readonly plainAccess = new WeakMap<Section, ToolAccess>();
  private readonly loadedIds = new WeakMap<Block, string[]>();
  /** Items of recorded responses that bear on tools, for a later `item_reference`. */
  private readonly storedItems = new Map<string, Block>();

  /** Without a loader no capability is followed. */
  constructor(private readonly loader: Loader | undefined) {}

  track(sent: Sent, link: Link | undefined): ToolView {
    const earlier = link && this.views.get(link.earlier);
    const held = sent.continues && earlier;
    const answered = sent.continues?.answer?.blocks ?? [];
    const unplaced = (blocks: Block[]): Carrier[] =>
      blocks.filter(({ events }) => events).map((block) => ({ block, index: -1 }));
    const changes = [
      ...(held ? held.changes.map(({ block }) => ({ block, index: -1 })) : []),
      ...unplaced(answered),
      ...this.changesIn(sent.prompt.history),
    ];
    const view: ToolView = {
      access: this.accessOf(sent, changes, link?.earlier, earlier),
      changes,
      loaded: new Map(held ? [...held.loaded.keys()].map((id) => [id, -1]) : []),
      everLoaded: new Set(sent.restart === 'compact' || link?.relation === 'fork' ? [] : earlier?.everLoaded),
      obscured: sent.prompt.held !== undefined && (!held || held.obscured || link?.guess === true),
    };
    if (this.loader) this.findLoads(answered, sent.prompt, view);
    for (const block of sent.answer?.blocks ?? []) {
      if (block.itemId && (block.events || block.name === this.loader?.name)) this.storedItems.set(block.itemId, block);
    }
    this.views.set(sent, view);
    return view;
  }

  private resolve(block: Block): Block {
    return (block.kind === 'stored' && this.storedItems.get(block.itemId ?? '')) || block;
  }

  private changesIn(history: Section): Carrier[] {
    if (!this.storedItems.size) return carriersIn(history);
    return history.blocks.flatMap((block, index) => {
      const stored = this.resolve(block);
      return stored.events ? { block: stored, section: stored === block ? history : undefined, index } : [];
    });
  }

  private accessOf(
    sent: Sent,
    changes: Carrier[],
    before: Sent | undefined,
    earlier: ToolView | undefined,
  ): ToolAccess {
    const { tools, prompt } = sent;
    if (!changes.length && !prompt.allowedTools) {
      const access = this.plainAccess.get(tools) ?? toolAccess(tools, [], undefined);
      this.plainAccess.set(tools, access);
      return access;
    }
    const unchanged =
      earlier &&
      before?.tools === tools &&
      before.prompt.allowedTools?.join() === prompt.allowedTools?.join() &&
      earlier.changes.length === changes.length &&
      changes.every(({ block }, i) => block.key === earlier.changes[i]?.block.key);
    return unchanged ? earlier.access : toolAccess(tools, changes, prompt.allowedTools);
  }

  private idsLoadedBy(call: Block): string[] {
    let ids = this.loadedIds.get(call);
    if (!ids) {
      const { content } = partOf(call);
      const named = valueAt(typeof content === 'string' ? tryParseJson(content) : content, this.loader?.argument ?? '');
      ids = [named].flat().flatMap((id) => asString(id) ?? []);
      this.loadedIds.set(call, ids);
    }
    return ids;
  }

  /** A capability is loaded once the conversation holds a loader call naming it, and that call's result. */
  private findLoads(answered: Block[], { history: { blocks: history }, held }: Prompt, view: ToolView): void {
    const open: Block[] = answered.filter(({ kind }) => kind === 'call');
    let hidden = held !== undefined;
    for (let index = 0; index < history.length; index++) {
      const block = this.resolve(history[index] as Block);
      if (block.kind === 'call') open.push(block);
      else if (block.kind === 'stored') hidden = true;
      if (block.kind !== 'result') continue;
      // Gemini may pair by name alone.
      const position = open.findIndex(({ callId, name }) =>
        block.callId && callId ? callId === block.callId : name === block.name,
      );
      const [call] = position < 0 ? [] : open.splice(position, 1);
      if (!call && hidden) view.obscured = true;
      if (call?.name !== this.loader?.name || block.failed) continue;
      for (const id of this.idsLoadedBy(call as Block)) {
        if (!view.loaded.has(id)) view.loaded.set(id, index);
        view.everLoaded.add(id);
      }
    }
  }
}
