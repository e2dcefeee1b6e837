// Positions in a prompt, counted in blocks through its sections in cache order.
import type { Block } from '../wire/block';
import type { SectionName } from '../wire/prompt';
import type { Section } from '../wire/section';
import type { CheckedRequest } from './request';

export function sectionOf(request: CheckedRequest, name: SectionName): Section {
  return name === 'history' ? request.prompt.history : request[name];
}

/** The point after `index` blocks of a section. */
export interface Position {
  section: SectionName;
  index: number;
}

export interface Breakpoint extends Position {
  ttl?: string;
}

/** The markers of a request in cache order, the automatic one included. */
export function breakpointsOf(request: CheckedRequest): Breakpoint[] {
  const { cache, history } = request.prompt;
  const points: Breakpoint[] = [];
  cache.order.forEach((section) => {
    sectionOf(request, section).markers.forEach(({ covers, ttl }) => {
      points.push({ section, index: covers, ttl });
    });
  });
  if (cache.automaticMarker)
    points.push({ section: 'history', index: history.blocks.length, ttl: cache.automaticMarker.ttl });
  return points;
}

/** Negative if `a` comes first. */
export function comparePositions(order: readonly SectionName[], a: Position, b: Position): number {
  return order.indexOf(a.section) - order.indexOf(b.section) || a.index - b.index;
}

/** The bytes of what the model reads before `position`. */
export function bytesUpTo(request: CheckedRequest, { section, index }: Position): number {
  let size = 0;
  for (const name of request.prompt.cache.order) {
    const current = sectionOf(request, name);
    size += current.size;
    if (name !== section) continue;
    for (let i = index; i < current.blocks.length; i++) {
      const block = current.blocks[i] as Block;
      size -= block.unread ? 0 : block.size;
    }
    break;
  }
  return size;
}
