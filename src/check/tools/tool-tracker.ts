// Follows, along each conversation, which tools are on offer and which capabilities are loaded.

import { tryParseJson } from '../../json/parse';
import { asString, valueAt } from '../../json/value';
import { type Block, partOf } from '../../wire/block';
import type { Section } from '../../wire/section';
import type { Link } from '../link/reasons';
import type { CheckedRequest } from '../request';
import { OpenCalls } from './open-calls';
import { type Carrier, carriersIn, restrict, type ToolAccess, withChanges } from './tool-access';

export interface ToolView {
  access: ToolAccess;
  /** The same, before `tool_choice` holds any tool back. */
  offered: ToolAccess;
  changes: Carrier[];
  /** Each loaded capability, with the index of its result in this request's history, or -1 if the server holds it. */
  loaded: ReadonlyMap<string, number>;
  /** Loaded at some point, although the history may no longer say so. */
  everLoaded: ReadonlySet<string>;
  /** Another agent has taken the conversation over. */
  handedOff: boolean;
  /** Others have the loader, and this conversation never had: it only reads a history with loads, as a title call does. */
  isBystander: boolean;
  /** Calls that have no result yet. */
  open: Block[];
  /** Some of the history is held by the server, and was not recorded. */
  partlyUnseen: boolean;
  /** What cannot be seen may hold a load or a reveal. */
  obscured: boolean;
}

interface Loader {
  name: string;
  argument: string;
}

const NO_TOOLS: ToolAccess = new Map();
const NO_VIEW: ToolView = {
  access: NO_TOOLS,
  offered: NO_TOOLS,
  changes: [],
  loaded: new Map(),
  everLoaded: new Set(),
  handedOff: false,
  isBystander: false,
  open: [],
  partlyUnseen: false,
  obscured: false,
};

export class ToolTracker {
  private readonly declared = new WeakMap<Section, ToolAccess>();
  /** Items of recorded responses that bear on tools, for a later `item_reference`. */
  private readonly storedItems = new Map<string, Block>();
  private wasLoaderOffered = false;

  /** Without a loader no capability is followed. */
  constructor(private readonly loader: Loader | undefined) {}

  /** `earlier` is the view of the linked request, whose whole history is the first `repeated` blocks of this one. */
  track(request: CheckedRequest, link: Link | undefined, earlier: ToolView | undefined, repeated: number): ToolView {
    const { history, held, allowedTools } = request.prompt;
    const base = earlier && (repeated || request.continues) ? earlier : NO_VIEW;
    const view = { ...base };
    view.everLoaded = (link?.relation !== 'fork' && earlier?.everLoaded) || NO_VIEW.everLoaded;
    view.handedOff = request.restart === 'handoff' || earlier?.handedOff === true;
    const open = this.loader && new OpenCalls(base.open);
    if (held) {
      view.changes = base.changes.map(({ block }) => ({ block, index: -1 }));
      view.loaded = new Map([...base.loaded.keys()].map((id) => [id, -1]));
      view.partlyUnseen = true;
      view.obscured ||= base === NO_VIEW || link?.guess === true;
      for (const block of request.continues?.answered ?? []) this.take(view, open, block, -1, undefined);
    }
    for (let index = repeated; index < history.blocks.length; index++) {
      const block = history.blocks[index] as Block;
      const stored = block.kind === 'stored' ? this.storedItems.get(block.itemId ?? '') : undefined;
      this.take(view, open, stored ?? block, index, stored ? undefined : history);
    }
    if (open) view.open = open.remaining();

    const goesOn = base !== NO_VIEW && link?.earlier.tools === request.tools;
    view.offered = goesOn
      ? withChanges(base.offered, view.changes, base.changes.length)
      : withChanges(this.declaredIn(request.tools), view.changes, 0);
    const hasLoader = this.loader !== undefined && view.offered.has(this.loader.name);
    view.isBystander = !hasLoader && (earlier?.isBystander ?? (!link && this.wasLoaderOffered));
    this.wasLoaderOffered ||= hasLoader;
    const sameLimits =
      goesOn && view.offered === base.offered && link.earlier.prompt.allowedTools?.join() === allowedTools?.join();
    view.access = !allowedTools ? view.offered : sameLimits ? base.access : restrict(view.offered, allowedTools);
    for (const block of request.answer?.blocks ?? []) {
      if (block.itemId && (block.events || block.name === this.loader?.name)) this.storedItems.set(block.itemId, block);
    }
    return view;
  }

  private declaredIn(tools: Section): ToolAccess {
    const access = this.declared.get(tools) ?? withChanges(NO_TOOLS, carriersIn(tools), 0);
    this.declared.set(tools, access);
    return access;
  }

  /** Views share their lists and maps, so each is replaced and never changed. */
  private take(
    view: ToolView,
    open: OpenCalls | undefined,
    block: Block,
    index: number,
    section: Section | undefined,
  ): void {
    if (block.events) view.changes = [...view.changes, { block, section, index }];
    if (!this.loader || !open) return;
    if (block.kind === 'call') open.add(block);
    else if (block.kind === 'stored') view.partlyUnseen = true;
    if (block.kind !== 'result') return;
    const call = open.answer(block);
    if (!call && view.partlyUnseen) view.obscured = true;
    // A capability is loaded once the conversation holds a loader call naming it, and that call's result.
    if (call?.name !== this.loader.name || block.failed) return;
    for (const id of idsNamedBy(call, this.loader)) {
      if (!view.loaded.has(id)) view.loaded = new Map(view.loaded).set(id, index);
      if (!view.everLoaded.has(id)) view.everLoaded = new Set(view.everLoaded).add(id);
    }
  }
}

function idsNamedBy(call: Block, { argument }: Loader): string[] {
  const { content } = partOf(call);
  const named = valueAt(typeof content === 'string' ? tryParseJson(content) : content, argument);
  return [named].flat().flatMap((id) => asString(id) ?? []);
}
