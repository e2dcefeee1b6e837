// From one request to the next, a body mostly changes in its history alone. The rest is its frame:
//
//   {"model":"m","tools":[…],"messages":[…],"stream":true}
//   └──────────── opening ─────────────┘   └── closing ──┘
//
// A body in a known frame needs two comparisons of bytes beside its history, and nothing in the frame is read again.
import type { Body } from './body';
import type { Capture } from './capture';
import { Copy } from './copy';
import type { Prompt } from './prompt';

export class Frame {
  readonly opening: Copy;
  readonly closing: Copy;
  /** The latest body in this frame that was read in full, and where it was sent. */
  latest: (Pick<Capture, 'url' | 'method' | 'headers'> & { prompt: Prompt }) | undefined = undefined;

  /** `body` was cut from `bytes` at `start`. */
  constructor(
    readonly body: Body,
    readonly history: { key: string; start: number; end: number },
    bytes: Buffer,
    start: number,
  ) {
    this.opening = new Copy(bytes, start, history.start);
    this.closing = new Copy(bytes, history.end, start + body.size);
  }
}
