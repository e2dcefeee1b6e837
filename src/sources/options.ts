import type { FailOn } from '../check/report';

export interface CheckingOptions {
  /** Demand byte-identical prefixes, not only ones that the provider reads alike. */
  bytes?: boolean;
  /** The lowest severity that makes `ok` false. */
  failOn?: FailOn;
  /** Files that the caller is going to write. One that is also an input is refused before any work is done. */
  outputs?: string[];
}

export interface RequestOutputOptions {
  /** Write every request to this file, as JSON Lines. */
  emit?: string;
  /** Compare the requests with the snapshots in this folder. */
  snapshot?: string;
  /** Write the snapshots instead. */
  update?: boolean;
}
