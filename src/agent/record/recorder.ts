// Keeps what passes through the relays. Nothing that goes wrong here may disturb the traffic itself.
import { routeOf } from '../../formats/endpoint';
import { JsonError } from '../../json/spans';
import { addIfNew } from '../../support/collections';
import type { Capture } from '../../wire/capture';
import { startCapture } from './capture';
import type { Log } from './log';
import type { Listener, OnEnd, Sent } from './relay';
import { SIGNED_REQUESTS } from './upstreams';

export interface Watcher {
  onCapture(capture: Capture): void;
  onNotice?(message: string): void;
}

const UNREADABLE = 'A request was passed on but not recorded: its body is cut short, too large, or not readable JSON.';

export class Recorder implements Listener {
  /** What makes the file less than all that was sent. */
  readonly gaps = new Set<string>();
  private readonly noticed = new Set<string>();

  constructor(
    private readonly log: Log,
    private readonly keys: string[],
    private readonly watcher: Watcher,
  ) {}

  onNotice(message: string): void {
    if (addIfNew(this.noticed, message)) this.watcher.onNotice?.(message);
  }

  onRequest(request: Sent): OnEnd {
    if (request.headers.some(([, value]) => value.startsWith('AWS4-'))) this.onNotice(SIGNED_REQUESTS);
    const complete = this.guarded(request, () => startCapture(request, this.keys));
    if (complete === 'unreadable') this.leaveGap(UNREADABLE);
    return (response) => typeof complete === 'function' && this.guarded(request, () => this.keep(complete(response)));
  }

  private keep(capture: Capture): void {
    this.log.add(capture);
    this.watcher.onCapture({ ...capture, line: this.log.entries });
  }

  private guarded<T>({ url }: Sent, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof JsonError)) this.leaveGap(`A request was not recorded: ${(error as Error).message}`);
      else if (routeOf(url)) this.leaveGap(UNREADABLE);
      return undefined;
    }
  }

  private leaveGap(reason: string): void {
    this.gaps.add(reason);
    this.onNotice(reason);
  }
}
