// The conversations in flight, indexed so that finding a request's predecessor never means trying them all.

import { digest } from '../../json/digest';
import { remembering } from '../../support/remember';
import type { Block } from '../../wire/block';
import { type CheckedRequest, writtenHistory } from '../request';
import { sharedPrefixLength } from './relation';

/** One line of a conversation. Only its newest request is kept: that one holds all that the older ones did. */
export interface Branch {
  tip: CheckedRequest;
}

/** A block such as "yes" stands in countless conversations, and says little about any of them. */
const MOST_HOLDERS = 8;
const MOST_CANDIDATES = 4;

const modelHash = remembering((model) => digest('', model).key.charCodeAt(0));

/** A signature only picks a candidate, which is then compared block by block. */
function withHead(signature: number, { tools, system, prompt }: CheckedRequest): number {
  const head = Math.imul(tools.signature, 31) + system.signature + modelHash(prompt.model);
  return ~((signature + Math.imul(head, 0x01000193)) & 0x3fffffff);
}

function hasSameHead(a: CheckedRequest, b: CheckedRequest): boolean {
  return a.tools.key === b.tools.key && a.system.key === b.system.key && a.prompt.model === b.prompt.model;
}

export class Branches {
  private readonly all = new Set<Branch>();
  private readonly bySignature = new Map<number, Branch>();
  private readonly holders = new Map<string, Branch[]>();

  /** A branch whose whole history is that of `request` now or a turn ago, with or without the same head. */
  endingAt(request: CheckedRequest, when: 'now' | 'turnAgo', sameHead: boolean): Branch | undefined {
    const { history } = request.prompt;
    const length = when === 'now' ? history.blocks.length : history.turnAgo;
    const signature = when === 'now' ? history.signature : history.signatureTurnAgo;
    const branch = this.bySignature.get(sameHead ? withHead(signature, request) : signature);
    if (
      !branch ||
      branch.tip.prompt.history.blocks.length !== length ||
      (sameHead && !hasSameHead(branch.tip, request))
    )
      return undefined;
    return sharedPrefixLength(branch.tip.prompt.history.blocks, history.blocks) === length ? branch : undefined;
  }

  /** The branch that shares the most history blocks; on a tie, the one with the same head, then the latest. */
  closestTo(request: CheckedRequest): Branch | undefined {
    const keys = new Set(request.prompt.history.blocks.map(({ key }) => key));
    const votes = new Map<Branch, number>();
    for (const key of keys) {
      const holders = this.holders.get(key) ?? [];
      // The list of a common block is cut short, so it must not outvote a block that one branch alone holds.
      const weight = holders.length < MOST_HOLDERS ? 1 : 1 / keys.size;
      for (const branch of holders) votes.set(branch, (votes.get(branch) ?? 0) + weight);
    }
    const likeness = ({ tip }: Branch): number =>
      Number(tip.tools.key === request.tools.key) + Number(tip.system.key === request.system.key);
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

  /** Makes `request` the tip of `branch`, or of a new one. */
  grow(request: CheckedRequest, branch?: Branch): Branch {
    const { blocks } = request.prompt.history;
    const grown = branch ?? { tip: request };
    const known = branch && !request.continues ? sharedPrefixLength(branch.tip.prompt.history.blocks, blocks) : 0;
    if (branch) {
      const { signature } = branch.tip.prompt.history;
      this.unlist(signature, branch);
      this.unlist(withHead(signature, branch.tip), branch);
    }
    grown.tip = request;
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

  private unlist(signature: number, branch: Branch): void {
    if (this.bySignature.get(signature) === branch) this.bySignature.delete(signature);
  }

  private index(branch: Branch, blocks: Block[]): void {
    const { tip } = branch;
    const { signature } = tip.prompt.history;
    this.all.add(branch);
    if (!tip.prompt.held) this.bySignature.set(signature, branch).set(withHead(signature, tip), branch);
    for (let i = 0; i < blocks.length; i++) {
      const { key } = blocks[i] as Block;
      const holders = this.holders.get(key);
      if (!holders) this.holders.set(key, [branch]);
      else if (!holders.includes(branch) && holders.push(branch) > MOST_HOLDERS) holders.shift();
    }
  }
}
