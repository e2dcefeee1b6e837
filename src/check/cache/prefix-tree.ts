// The prefixes that a host has seen, as a tree with a node for each block. Two conversations of one agent share the
// trunk, and part at their first messages:
//
//   root ─ tool a ─ tool b ─ system ┬ "Where is my order?" ─ call ─ result
//                                   └ "Hi" ─ "Hello." ─ "Brakes?"
//
// A node stands for the whole prefix that leads to it, and says until when the host can serve that prefix.
import type { Block } from '../../wire/block';

/** A node with more branches than this, such as the end of a system text, compares a new block with the latest only. */
const MOST_COMPARED_BRANCHES = 4;

export class PrefixNode {
  /** The entry for this prefix. A node has none until a request leaves one. */
  writtenAt = Number.POSITIVE_INFINITY;
  expiresAt = Number.NEGATIVE_INFINITY;
  /** In milliseconds. A read renews the entry for this long. */
  lifetime = 0;
  /** The count of requests when one last ended here or, as far as the last pruning knew, below. */
  lastUse = 0;
  /** The block itself, kept only where a later one may share its start. */
  block: Block | undefined = undefined;
  /** The latest branches that kept their block, newest first. */
  comparable: PrefixNode[] | undefined = undefined;
  /** Most nodes have one branch, which needs no map. */
  private first: PrefixNode | undefined = undefined;
  private others: Map<string, PrefixNode> | undefined = undefined;

  constructor(readonly key: string) {}

  child(key: string): PrefixNode | undefined {
    return this.first?.key === key ? this.first : this.others?.get(key);
  }

  addChild(key: string, block: Block | undefined): PrefixNode {
    const node = new PrefixNode(key);
    if (this.first) {
      this.others ??= new Map();
      this.others.set(key, node);
    } else this.first = node;
    if (block) {
      node.block = block;
      this.comparable = [node, ...(this.comparable ?? [])].slice(0, MOST_COMPARED_BRANCHES);
    }
    return node;
  }

  get children(): PrefixNode[] {
    const others = this.others ? [...this.others.values()] : [];
    return this.first ? [this.first, ...others] : others;
  }

  remove(child: PrefixNode): void {
    if (this.first === child) this.first = undefined;
    else this.others?.delete(child.key);
    if (child.block) this.comparable &&= this.comparable.filter((node) => node !== child);
  }

  get isLeaf(): boolean {
    return !this.first && !this.others?.size;
  }
}

const NODE_SIZE = 160;

export function nodeSize({ block }: PrefixNode): number {
  return NODE_SIZE + (block?.size ?? 0);
}

/** Keeps what `isWanted` takes and the way to it, and returns those nodes. Loops, since a tree can be very deep. */
export function prune(root: PrefixNode, isWanted: (node: PrefixNode) => boolean): PrefixNode[] {
  const nodes = [root];
  const parents = [root];
  for (const node of nodes) {
    for (const child of node.children) {
      nodes.push(child);
      parents.push(node);
    }
  }
  const kept = [root];
  for (let index = nodes.length - 1; index > 0; index--) {
    const node = nodes[index] as PrefixNode;
    const parent = parents[index] as PrefixNode;
    parent.lastUse = Math.max(parent.lastUse, node.lastUse);
    if (node.isLeaf && !isWanted(node)) parent.remove(node);
    else kept.push(node);
  }
  return kept;
}
