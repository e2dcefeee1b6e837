import { isOtherAgent as differs } from '../../check/link/relation';
import type { Head } from '../../wire/prompt';

function sharesTool(earlier: Head, later: Head): boolean {
  const names = new Set(earlier.tools.blocks.map(({ name }) => name));
  return later.tools.blocks.some(({ name }) => names.has(name));
}

export function isSameAgent(earlier: Head, later: Head): boolean {
  const hasNoTools = !earlier.tools.blocks.length && !later.tools.blocks.length;
  return (hasNoTools || sharesTool(earlier, later)) && !differs(earlier, later);
}

export function isOtherAgent(earlier: Head, later: Head): boolean {
  return !sharesTool(earlier, later) && differs(earlier, later);
}
