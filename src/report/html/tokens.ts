// How the input of some requests was billed, as the parts of a bar.
import type { RequestRow } from '../../check/report';
import { formatNumber } from '../../support/text';
import { type Content, type Markup, markup } from '../markup';

/** From the foot of a bar to its top. */
const PART_NAMES = ['read', 'avoidable', 'written', 'uncached'] as const;

/** Every token is in one part. Avoidable ones were written or uncached, and could have been read. */
export type Parts = Record<(typeof PART_NAMES)[number], number>;

/** The provider's own figures win. A row that 0.1.0 stored has only bytes. */
export function partsOf({ tokens, usage, avoidable, bytes, reused_bytes, lost_bytes }: RequestRow): Parts {
  if (!tokens) {
    const uncached = Math.max(0, bytes - reused_bytes - lost_bytes);
    return { read: reused_bytes, avoidable: lost_bytes, written: 0, uncached };
  }
  const input = usage?.input_tokens ?? tokens.input;
  const read = Math.min(input, usage?.cached_tokens ?? tokens.read);
  const lost = Math.min(input - read, avoidable?.tokens ?? 0);
  const written = Math.max(0, Math.min(input - read, usage?.written_tokens ?? tokens.written) - lost);
  return { read, avoidable: lost, written, uncached: input - read - lost - written };
}

export function partsOfAll(rows: RequestRow[]): Parts {
  const total = { read: 0, avoidable: 0, written: 0, uncached: 0 };
  for (const parts of rows.map(partsOf)) for (const name of PART_NAMES) total[name] += parts[name];
  return total;
}

export function sizeOf({ read, avoidable, written, uncached }: Parts): number {
  return read + avoidable + written + uncached;
}

export function describeParts(parts: Parts): string {
  const present = PART_NAMES.filter((name) => parts[name]);
  return present.map((name) => `${formatNumber(parts[name])} ${name}`).join(', ') || 'none';
}

export function piece(name: string, size: number, largest: number): Content {
  return size > 0 && markup`<i class="${name}" style="flex-basis:${((100 * size) / largest).toFixed(1)}%"></i>`;
}

export function stack(parts: Parts, largest: number): Content {
  return PART_NAMES.map((name) => piece(name, parts[name], largest));
}

export function legend(names: readonly string[] = PART_NAMES): Markup {
  return markup`<div class="legend">${names.map((name) => markup`<span><i class="${name}"></i>${name}</span>`)}</div>`;
}
