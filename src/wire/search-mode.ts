import type { Section } from './section';

export type SearchMode = 'none' | 'local' | 'client' | 'server';

/** How a request lets the model search for tools. `functionName` is the name of a search that is an ordinary function. */
export function searchModeOf({ blocks }: Section, functionName: string): SearchMode {
  const native = blocks.find(({ search }) => search)?.search;
  if (native) return native;
  if (!blocks.some(({ name }) => name === functionName)) return 'none';
  return blocks.some(({ deferred }) => deferred) ? 'client' : 'local';
}
