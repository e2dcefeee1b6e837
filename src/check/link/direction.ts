// Tells whether a log runs backwards, where its times are missing or too coarse to sort it by. The sign is a request
// that stands after its own successor. A rewind is different: there the successor had found its predecessor already.
import type { CheckedRequest } from '../request';
import type { Link } from './reasons';

export class Direction {
  /** Requests that go on from an earlier one, and requests that an earlier one goes on from. */
  private forwards = 0;
  backwards = 0;
  /** The histories that requests of this very time go on from, and that no request has had yet. */
  private readonly awaited = new Set<number>();
  private time: number | undefined;

  note({ prompt: { history, held }, time }: CheckedRequest, link: Link | undefined): void {
    if (time !== this.time) this.awaited.clear();
    this.time = time;
    if (this.awaited.size && !held && this.awaited.delete(history.signature)) this.backwards++;
    if (link && link.relation !== 'fork') this.forwards += Number(link.reason !== 'repeats');
    else if (history.turnAgo > 0) this.awaited.add(history.signatureTurnAgo);
  }

  /** One step back may be two tests that share their words. */
  get isReversed(): boolean {
    return this.backwards > this.forwards + 1;
  }
}
