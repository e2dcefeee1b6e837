// Follows the ids by which a request names history that the server holds.
import { type HeldHistory, sameHead } from '../../wire/prompt';
import { type CheckedRequest, exchangeOf } from '../request';
import { isOtherAgent } from './agents';
import { type Link, linkTo } from './reasons';

export class HeldHistories {
  /** By the id of a response or of a server-side conversation. */
  private readonly links = new Map<string, Link>();
  private readonly idsOf = new Map<CheckedRequest, string[]>();
  /** Some conversation began before the log did, so an unknown id need not belong to any request in it. */
  private startsMidway = false;

  /** Gives `request` the tools and system text that it inherits. `open` are recent requests, the latest first. */
  follow(request: CheckedRequest, held: HeldHistory, open: CheckedRequest[]): Link | undefined {
    const { previousResponse, conversation } = held;
    const link =
      this.links.get(previousResponse ?? conversation ?? '') ??
      (previousResponse ? byOrder(request, held, open, this.startsMidway) : undefined);
    if (!link && previousResponse) this.startsMidway = true;
    if (!link) return undefined;
    if (previousResponse) this.name(previousResponse, link);
    Object.assign(request, held.head(request, link.earlier), { continues: exchangeOf(link.earlier) });
    return link;
  }

  remember(request: CheckedRequest): void {
    for (const id of [request.answer?.id, request.prompt.held?.conversation])
      if (id) this.name(id, linkTo(request, 'server-held'));
  }

  forget(request: CheckedRequest): void {
    for (const id of this.idsOf.get(request) ?? []) if (this.links.get(id)?.earlier === request) this.links.delete(id);
    this.idsOf.delete(request);
  }

  private name(id: string, link: Link): void {
    this.links.set(id, link);
    this.idsOf.set(link.earlier, [...(this.idsOf.get(link.earlier) ?? []), id]);
  }
}

/** Where responses were not recorded, only order and likeness say whose response an id names. */
function byOrder(
  request: CheckedRequest,
  held: HeldHistory,
  open: CheckedRequest[],
  mayBeAbsent: boolean,
): Link | undefined {
  const candidates = open.filter(
    ({ prompt, answer }) => prompt.format === request.prompt.format && prompt.storesAnswer && !answer?.id,
  );
  const hasSameHead = (earlier: CheckedRequest): boolean => sameHead(earlier, held.head(request, earlier));
  const earlier = candidates.find(hasSameHead) ?? candidates.find((it) => !isOtherAgent(it, held.head(request, it)));
  return earlier && linkTo(earlier, candidates.length > 1 || mayBeAbsent ? 'order' : 'server-held');
}
