// The prefixes that a host has seen, as a tree with a node for each block. Two conversations of one agent share the
// trunk, and part at their first messages:
//
//   root ─ tool a ─ tool b ─ system ┬ "Where is my order?" ─ call ─ result
//                                   └ "Hi" ─ "Hello." ─ "Brakes?"
//
// A node stands for the whole prefix that leads to it, and says until when the host can serve that prefix.

export class PrefixNode {
  /** The entry for this prefix. A node has none until a request leaves one. */
  writtenAt = Number.POSITIVE_INFINITY;
  expiresAt = Number.NEGATIVE_INFINITY;
  /** In milliseconds. A read renews the entry for this long. */
  lifetime = 0;
  /** The count of requests when one last ended here or, as far as the last pruning knew, below. */
  lastUse = 0;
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

  addChild(key: string): PrefixNode {
    const node = new PrefixNode(key, this);
    if (this.first) {
      this.others ??= new Map();
      this.others.set(key, node);
    } else this.first = node;
    return node;
  }

  remove(): void {
    const parent = this.parent as PrefixNode;
    if (parent.first === this) parent.first = undefined;
    else parent.others?.delete(this.key);
    this.parent = undefined;
  }

  get isRemoved(): boolean {
    return !this.parent;
  }

  get isLeaf(): boolean {
    return !this.first && !this.others?.size;
  }
}
