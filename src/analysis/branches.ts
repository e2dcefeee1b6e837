// The conversations in flight, indexed so that finding a request's predecessor never means trying them all.
import type { Block } from '../wire/block';
import { sharedPrefixLength } from './kinship';
import { type Sent, writtenHistory } from './sent';

/** One line of a conversation. Only its newest request is kept: that one holds all that the older ones did. */
export interface Branch {
  tip: Sent;
}

/** A block such as "yes" stands in countless conversations, and says little about any of them. */
const MOST_HOLDERS = 8;
const MOST_CANDIDATES = 4;

function historySignature(blocks: Block[], length: number): string {
  // Every block counts, since many conversations open alike and end alike.
  let mix = 0;
  for (let i = 0; i < length; i++) {
    const { key } = blocks[i] as Block;
    mix = (Math.imul(mix, 65599) + key.charCodeAt(0) + (key.charCodeAt(1) << 7) + (key.charCodeAt(2) << 14)) | 0;
  }
  return `${length} ${mix} ${blocks[length - 1]?.key}`;
}

function signatures({ prompt, tools, system }: Sent, length: number): [exact: string, anyHead: string] {
  const anyHead = historySignature(prompt.history.blocks, length);
  return [`${anyHead}${tools.key}${system.key}${prompt.model}`, anyHead];
}

/** How long the history was one model turn ago. */
export function lengthBeforeLastTurn(blocks: Block[]): number {
  let length = blocks.findLastIndex(({ role }) => role === 'model');
  while (length > 0 && blocks[length - 1]?.role === 'model') length--;
  return length;
}

export class Branches {
  private readonly all = new Set<Branch>();
  private readonly bySignature = new Map<string, Branch>();
  private readonly holders = new Map<string, Branch[]>();

  /** A branch whose whole history is the first `length` blocks of `sent`, with or without the same head. */
  endingAt(sent: Sent, length: number, sameHead: boolean): Branch | undefined {
    const branch = this.bySignature.get(signatures(sent, length)[sameHead ? 0 : 1]);
    return branch && sharedPrefixLength(branch.tip.prompt.history.blocks, sent.prompt.history.blocks) === length
      ? branch
      : undefined;
  }

  /** The branch that shares the most history blocks; on a tie, the one with the same head, then the latest. */
  closestTo(sent: Sent): Branch | undefined {
    const keys = new Set(sent.prompt.history.blocks.map(({ key }) => key));
    const votes = new Map<Branch, number>();
    for (const key of keys) {
      const holders = this.holders.get(key) ?? [];
      // The list of a common block is cut short, so it must not outvote a block that one branch alone holds.
      const weight = holders.length < MOST_HOLDERS ? 1 : 1 / keys.size;
      for (const branch of holders) votes.set(branch, (votes.get(branch) ?? 0) + weight);
    }
    const likeness = ({ tip }: Branch): number =>
      Number(tip.tools.key === sent.tools.key) + Number(tip.system.key === sent.system.key);
    const rank = (scored: [Branch, number][]): [Branch, number][] =>
      scored.sort(
        ([a, scoreA], [b, scoreB]) => scoreB - scoreA || likeness(b) - likeness(a) || b.tip.tick - a.tip.tick,
      );
    // Votes also count blocks that a branch has since dropped, so the leaders are counted again.
    const recount = ([branch]: [Branch, number]): [Branch, number] => [
      branch,
      new Set(
        writtenHistory(branch.tip)
          .blocks.map(({ key }) => key)
          .filter((key) => keys.has(key)),
      ).size,
    ];
    const [best] = rank(
      rank([...votes])
        .slice(0, MOST_CANDIDATES)
        .map(recount),
    );
    return best?.[1] ? best[0] : undefined;
  }

  get isEmpty(): boolean {
    return this.all.size === 0;
  }

  isCommon(block: Block | undefined): boolean {
    return (this.holders.get(block?.key ?? '')?.length ?? 0) > 1;
  }

  /** Makes `sent` the tip of `branch`, or of a new one. */
  grow(sent: Sent, branch?: Branch): Branch {
    const { blocks } = sent.prompt.history;
    const grown = branch ?? { tip: sent };
    const known = branch && !sent.continues ? sharedPrefixLength(branch.tip.prompt.history.blocks, blocks) : 0;
    for (const signature of branch ? signatures(branch.tip, branch.tip.prompt.history.blocks.length) : []) {
      if (this.bySignature.get(signature) === branch) this.bySignature.delete(signature);
    }
    grown.tip = sent;
    this.index(grown, blocks.slice(known));
    return grown;
  }

  /** Drops and returns the branches that have been quiet since before `tick`. */
  forget(tick: number): Branch[] {
    const branches = [...this.all].sort((a, b) => a.tip.tick - b.tip.tick);
    this.all.clear();
    this.holders.clear();
    this.bySignature.clear();
    for (const branch of branches) if (branch.tip.tick >= tick) this.index(branch, writtenHistory(branch.tip).blocks);
    return branches.filter(({ tip }) => tip.tick < tick);
  }

  private index(branch: Branch, blocks: Block[]): void {
    const { tip } = branch;
    this.all.add(branch);
    for (const signature of tip.prompt.held ? [] : signatures(tip, tip.prompt.history.blocks.length))
      this.bySignature.set(signature, branch);
    for (const { key } of blocks) {
      const holders = this.holders.get(key);
      if (!holders) this.holders.set(key, [branch]);
      else if (!holders.includes(branch) && holders.push(branch) > MOST_HOLDERS) holders.shift();
    }
  }
}
