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
  /** When the last entry at or below this node expires. */
  neededUntil = Number.NEGATIVE_INFINITY;
  /** The count of requests when one last passed through. */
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

  /** Cuts off the branches that `isKept` refuses, and returns the others. */
  keepChildren(isKept: (node: PrefixNode) => boolean): PrefixNode[] {
    const kept: PrefixNode[] = [];
    if (this.first && isKept(this.first)) kept.push(this.first);
    else this.first = undefined;
    for (const node of this.others?.values() ?? []) {
      if (isKept(node)) kept.push(node);
      else this.others?.delete(node.key);
    }
    this.comparable &&= this.comparable.filter(isKept);
    return kept;
  }
}

const NODE_SIZE = 160;

export function nodeSize({ block }: PrefixNode): number {
  return NODE_SIZE + (block?.size ?? 0);
}

/** Cuts off what `isKept` refuses, and returns the nodes that are left. A loop, since a tree can be very deep. */
export function prune(root: PrefixNode, isKept: (node: PrefixNode) => boolean): PrefixNode[] {
  const nodes = [root];
  for (let index = 0; index < nodes.length; index++)
    for (const child of (nodes[index] as PrefixNode).keepChildren(isKept)) nodes.push(child);
  return nodes;
}
