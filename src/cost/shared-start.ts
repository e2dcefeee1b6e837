// Learns where the part ends that an agent's conversations have in common. Each conversation is compared with the one
// before it, and the most frequent answer stands, so one deploy or two equal greetings do not move it.
import { servedOf } from '../check/cache/cache';
import type { PrefixPath } from '../check/cache/prefix-path';
import { sectionOf } from '../check/positions';
import type { CheckedRequest } from '../check/request';
import { ensure, sharedLength } from '../support/collections';
import type { Block } from '../wire/block';
import type { SectionName } from '../wire/prompt';

interface Place {
  section: SectionName;
  /** Keys from the start of the section. Infinite for its end, which moves when a tool is added. */
  offset: number;
  pointer: string;
  votes: number;
}

/** Every host that takes markers has the tools first. */
function startOf(section: SectionName, { ends }: PrefixPath): number {
  return section === 'tools' ? 0 : section === 'system' ? ends.tools : ends.system;
}

function sectionAt(length: number, { ends }: PrefixPath): SectionName {
  return length <= ends.tools ? 'tools' : length <= ends.system ? 'system' : 'history';
}

/** The pointer of the block that ends a prefix of `length` keys. */
export function pointerAt(length: number, path: PrefixPath, request: CheckedRequest): string {
  const section = sectionOf(request, sectionAt(length, path));
  return section.pointer(section.blocks.indexOf(path.blocks[length - 1] as Block));
}

/** The longest prefix, of at most `most` keys, that a marker can end and that the host would cache. Zero if none. */
export function markableLength(most: number, path: PrefixPath, request: CheckedRequest, marksTools: boolean): number {
  let length = most;
  while (length > 0 && !path.blocks[length - 1]) length--;
  const isCached = servedOf(path.tokens[length] as number, request.prompt.cache) > 0;
  return isCached && (marksTools || length > path.ends.tools) ? length : 0;
}

export class SharedStart {
  private readonly places = new Map<string, Place>();
  private usual: Place | undefined;
  private previousKeys: string[] | undefined;

  get pointer(): string | undefined {
    return this.usual?.pointer;
  }

  /** Nothing has been seen yet to compare with. */
  get isBlank(): boolean {
    return !this.previousKeys;
  }

  /** Takes a request that opens a conversation, or that changes its tools or system text. */
  learn(request: CheckedRequest, path: PrefixPath, marksTools: boolean): void {
    const length = markableLength(sharedLength(this.previousKeys ?? [], path.keys), path, request, marksTools);
    this.previousKeys = path.keys;
    if (!length) return;
    const section = sectionAt(length, path);
    const isEnd = section !== 'history' && length === path.ends[section];
    const offset = isEnd ? Number.POSITIVE_INFINITY : length - startOf(section, path);
    const place = ensure(this.places, `${section} ${offset}`, () => ({
      section,
      offset,
      pointer: pointerAt(length, path, request),
      votes: 0,
    }));
    if (++place.votes > (this.usual?.votes ?? 0)) this.usual = place;
  }

  lengthIn(path: PrefixPath): number | undefined {
    const { usual } = this;
    return usual && Math.min(startOf(usual.section, path) + usual.offset, path.ends[usual.section]);
  }
}
