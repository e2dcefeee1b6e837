// Compares a request with the one it continues, in the provider's cache order.

import { hostNameIn } from '../../providers';
import { mayBeOneModel } from '../../providers/models';
import { remembering } from '../../support/remember';
import type { Block } from '../../wire/block';
import type { SectionName } from '../../wire/prompt';
import { modelPointerOf } from '../../wire/prompt';
import type { Link } from '../link/reasons';
import { breakpointsOf, comparePositions, type Position, sectionOf } from '../positions';
import { type CheckedRequest, writtenHistory } from '../request';
import { excerpt } from './block-change';
import { type BlocksFrom, type Cause, everyCause, findCause } from './causes';
import { type Divergence, findDivergence } from './divergence';
import { type Ignored, noteBodyDifference, sameMarkers } from './ignored';
import { changedSettings, type SettingChange } from './setting-changes';

export type PrefixVerdict = 'first' | 'identical' | 'extends' | 'continues' | 'forks' | 'breaks';

export interface Break extends Cause {
  /** The first point of the earlier request that the cache no longer serves. */
  at: Position;
  /** The provider documents this, or the model reads something else. */
  certain: boolean;
  /** Only markers cache, and the change lies beyond the earlier request's last one. */
  beyondMarker: boolean;
}

export interface Comparison {
  prefix: PrefixVerdict;
  ignored: Ignored[];
  /** The first certain break, else the first of any kind. */
  broken?: Break;
  /** Every break, the certain ones first. It takes more work than `broken`. */
  everyBreak(): Break[];
  /** The first change to blocks that the model reads, whatever came before it. */
  edit?: Break;
  /** How much of the earlier request the cache can still serve. */
  reusable: Position;
  /** How far the two histories run alike. */
  history: Divergence;
}

const UNREAD: Record<SectionName, Ignored> = {
  tools: 'deferred-tools',
  system: 'billing-block',
  history: 'unrendered-fields',
};
const UNCERTAIN_CAUSES = new Set(['number-spelling', 'history-regrouped']);

class PairComparer {
  readonly ignored = new Set<Ignored>();
  readonly breaks: Break[] = [];
  edit: Break | undefined;
  /** For each section that differs, a search for all of its differences. */
  readonly searches: (() => Break[])[] = [];

  constructor(
    private readonly earlier: CheckedRequest,
    private readonly later: CheckedRequest,
  ) {}

  private breakOf(cause: Cause, at: Position, certain: boolean): Break {
    const beyondMarker = this.isBeyondMarker(at);
    return { ...cause, at, certain: certain && !beyondMarker && !UNCERTAIN_CAUSES.has(cause.cause), beyondMarker };
  }

  add(cause: Cause, at: Position, certain: boolean): Break {
    const found = this.breakOf(cause, at, certain);
    this.breaks.push(found);
    return found;
  }

  compareModels(): void {
    const a = this.earlier.prompt;
    const b = this.later.prompt;
    const isSameModel = a.model === b.model && a.format === b.format;
    // Without a name in the URL the host is only a guess.
    const named = a.url === b.url ? [] : [hostNameIn(a.url ?? ''), hostNameIn(b.url ?? '')];
    const servers = named.includes('') ? [] : named;
    if (isSameModel && servers[0] === servers[1]) return;
    const names = a.model === b.model ? [`${a.provider}:${a.model}`, `${b.provider}:${b.model}`] : [a.model, b.model];
    const [before, after] = names[0] === names[1] && isSameModel ? servers : names;
    const cause: Cause = {
      cause: 'model-changed',
      subject: 'model',
      pointer: modelPointerOf(b),
      message: isSameModel
        ? 'The request went to another host, and each has its own cache.'
        : 'The model changed, and each model has its own cache.',
      before,
      after,
    };
    // Two gateways may stand before one provider, and two addresses of one host may share a cache.
    const isOtherHost = a.host !== b.host && a.host.address !== undefined && b.host.address !== undefined;
    const certain = isOtherHost || a.format !== b.format || !mayBeOneModel(a.model, b.model);
    this.add(cause, { section: a.cache.order[0] as SectionName, index: 0 }, certain);
  }

  compareSettings(changes: SettingChange[], section: SectionName): void {
    const a = this.earlier.prompt;
    const b = this.later.prompt;
    for (const { setting, before, after, certain } of changes) {
      // A thread keeps the betas and settings that a continuation leaves out.
      if (setting.loses !== section || (setting.optional && (a.held || b.held))) continue;
      const sides = { before: excerpt(before ?? '(default)'), after: excerpt(after ?? '(default)') };
      const message = `${setting.name} changed, and the cache ${certain ? 'is' : 'may be'} keyed on it.`;
      this.add(
        { cause: 'setting-changed', subject: setting.name, pointer: setting.pointer, message, ...sides },
        { section, index: 0 },
        certain,
      );
    }
  }

  /** Tools and system text must be equal; the history may grow. */
  compareSection(name: SectionName, mayDiverge = false): Divergence {
    const a = sectionOf(this.earlier, name);
    const b = sectionOf(this.later, name);
    if (a === b && (name !== 'history' || !this.earlier.continues))
      return { earlier: a.blocks.length, later: b.blocks.length };
    const { blocks, heldFrom } =
      name === 'history' ? writtenHistory(this.earlier) : { blocks: a.blocks, heldFrom: undefined };
    const rules = { messageEndsCount: this.later.prompt.cache.messageEndsCount, heldFrom, unread: UNREAD[name] };
    const divergence = findDivergence(blocks, b.blocks, rules, this.ignored);
    if (name !== 'history' && !sameMarkers(a.markers, b.markers)) this.ignored.add('cache-marker');
    const intact = divergence.earlier === blocks.length && (name === 'history' || divergence.later === b.blocks.length);
    if (intact || mayDiverge) return divergence;

    const rest = (list: Block[], start: number): Block[] => list.slice(start).filter(({ unread }) => !unread);
    const [gone, added] = [rest(blocks, divergence.earlier), rest(b.blocks, divergence.later)];
    const at = { section: name, index: heldFrom === undefined ? divergence.earlier : 0 };
    if (name === 'history' && this.isThrowawayTail(at, gone, added[0])) {
      this.ignored.add('throwaway-tail');
      return divergence;
    }
    const later: BlocksFrom = {
      blocks: added,
      pointerTo: (block) => b.pointer(block ? b.blocks.indexOf(block, divergence.later) : divergence.later),
    };
    const earlier: BlocksFrom = {
      blocks: gone,
      pointerTo: (block) =>
        heldFrom === undefined
          ? a.pointer(a.blocks.indexOf(block as Block, divergence.earlier))
          : later.pointerTo(added[0]),
    };
    const cause: Cause = divergence.regrouped
      ? {
          cause: 'history-regrouped',
          subject: 'messages',
          pointer: later.pointerTo(added[0]),
          message: 'The same content is split into messages differently.',
        }
      : findCause(name, earlier, later);
    this.searches.push(() => everyCause(name, earlier, later).map((it) => this.breakOf(it, at, true)));
    const found = this.add(cause, at, true);
    this.edit ??= found;
    return divergence;
  }

  compareImages(): void {
    const a = this.earlier.prompt;
    const b = this.later.prompt;
    if (!b.cache.keyedOnImages || a.held || a.history.hasImage || !b.history.hasImage) return;
    const pointer = b.history.pointer(b.history.blocks.findIndex(({ hasImage }) => hasImage));
    const message = 'The first image of a conversation is documented to invalidate its cached messages.';
    this.add({ cause: 'first-image', subject: 'image', pointer, message }, { section: 'history', index: 0 }, false);
  }

  private isBeyondMarker(at: Position): boolean {
    const { earlier } = this;
    const lastMarker = earlier.prompt.cache.writes === 'at-markers' ? breakpointsOf(earlier).at(-1) : undefined;
    if (!lastMarker || earlier.continues) return false;
    // A block appended right at a marked section's end moves that marker, and everything after it.
    const appended =
      at.section !== 'history' &&
      at.section === lastMarker.section &&
      at.index === sectionOf(earlier, at.section).blocks.length;
    return !appended && comparePositions(earlier.prompt.cache.order, at, lastMarker) >= 0;
  }

  /** A note or a prefill that rode at the end of the earlier request, after its last marker, and was never cached. */
  private isThrowawayTail(at: Position, gone: Block[], next: Block | undefined): boolean {
    const isNote = ({ kind, role, type }: Block, index: number): boolean =>
      role === 'model'
        ? kind === 'text' && index === gone.length - 1
        : kind === 'text' || kind === 'media' || type === 'clear_at';
    return this.isBeyondMarker(at) && gone.every(isNote) && (!next || next.role === 'model');
  }
}

/** One list for all the rows that ignore the same, of which a long log has very many. */
const sharedList = remembering((names) => (names ? names.split(',').sort() : []) as Ignored[]);
const noBreaks = (): Break[] => [];

export function compare({ earlier, relation }: Pick<Link, 'earlier' | 'relation'>, later: CheckedRequest): Comparison {
  const pair = new PairComparer(earlier, later);
  const { order, automaticMarker } = earlier.prompt.cache;
  const { blocks } = earlier.prompt.history;
  let history: Divergence = { earlier: blocks.length, later: 0 };
  pair.compareModels();
  const settings = changedSettings(earlier.prompt, later.prompt);
  order.forEach((section) => {
    if (section !== 'history') pair.compareSection(section);
    if (settings.length) pair.compareSettings(settings, section);
  });
  if (relation !== 'held') {
    history = pair.compareSection('history', relation === 'fork');
    pair.compareImages();
    if (
      automaticMarker?.ttl !== later.prompt.cache.automaticMarker?.ttl ||
      !automaticMarker !== !later.prompt.cache.automaticMarker
    ) {
      pair.ignored.add('cache-marker');
    }
  }
  noteBodyDifference(earlier.prompt.body, later.prompt.body, pair.ignored);

  const broken = pair.breaks.find(({ certain }) => certain) ?? pair.breaks[0];
  const grew = history.later < later.prompt.history.blocks.length;
  const intact = relation === 'held' ? 'continues' : relation === 'fork' ? 'forks' : grew ? 'extends' : 'identical';
  return {
    prefix: broken ? 'breaks' : intact,
    ignored: sharedList(pair.ignored.size ? [...pair.ignored].join() : ''),
    broken,
    everyBreak: broken
      ? () =>
          [...pair.breaks, ...pair.searches.flatMap((search) => search())].sort(
            (a, b) => Number(b.certain) - Number(a.certain),
          )
      : noBreaks,
    edit: pair.edit,
    reusable: broken?.at ?? { section: 'history', index: Math.min(history.earlier, blocks.length) },
    history,
  };
}
