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

  /** Only the root, and a node that was removed, have no parent. */
  constructor(
    readonly key: string,
    public parent: PrefixNode | undefined,
  ) {}

  child(key: string): PrefixNode | undefined {
    return this.first?.key === key ? this.first : this.others?.get(key);
  }

  addChild(key: string, block: Block | undefined): PrefixNode {
    const node = new PrefixNode(key, this);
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

  remove(): void {
    const parent = this.parent as PrefixNode;
    if (parent.first === this) parent.first = undefined;
    else parent.others?.delete(this.key);
    if (this.block) parent.comparable &&= parent.comparable.filter((node) => node !== this);
    this.parent = undefined;
  }

  get isRemoved(): boolean {
    return !this.parent;
  }

  get isLeaf(): boolean {
    return !this.first && !this.others?.size;
  }
}

const NODE_SIZE = 160;

export function nodeSize({ block }: PrefixNode): number {
  return NODE_SIZE + (block?.size ?? 0);
}
