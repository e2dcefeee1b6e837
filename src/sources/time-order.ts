// Workers write a line when a response ends, or flush every few seconds, so a log is only nearly in time order.
import { MIB } from '../support/limits';

interface Timed {
  /** Milliseconds. An entry without a time has that of the entry before it. */
  time: number;
}

/** Keeps `list` sorted. Equal times stay in the order in which they came. */
export function insertByTime<T extends Timed>(list: T[], entry: T): void {
  let [low, high] = [0, list.length];
  if (low < high && (list[high - 1] as T).time <= entry.time) low = high;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list[middle] as T).time <= entry.time) low = middle + 1;
    else high = middle;
  }
  if (low === list.length) list.push(entry);
  else list.splice(low, 0, entry);
}

/** An entry waits until one has come that is this much later, or until too many are waiting. */
const WAIT_MS = 5 * 60_000;
const MOST_WAITING = { entries: 8192, bytes: 24 * MIB };
/** A log of no more entries than this is sorted whole. */
const SORTED_WHOLE = 1000;

/** Holds entries back for long enough to hand them on in order. */
export class TimeOrder<T extends Timed & { size: number }> {
  /** Entries that came after a later one had been handed on. */
  late = 0;
  private readonly waiting: T[] = [];
  private bytes = 0;
  private handedUntil = Number.NEGATIVE_INFINITY;
  private count = 0;

  constructor(private readonly handOn: (entry: T) => void) {}

  add(entry: T): void {
    const { waiting } = this;
    if (entry.time < this.handedUntil) this.late++;
    insertByTime(waiting, entry);
    this.bytes += entry.size;
    this.count++;
    while (waiting.length && this.isDue(waiting[0] as T)) this.next();
  }

  flush(): void {
    while (this.waiting.length) this.next();
  }

  private isDue({ time }: T): boolean {
    const { waiting } = this;
    if (time === Number.NEGATIVE_INFINITY) return true;
    if (waiting.length > MOST_WAITING.entries || this.bytes > MOST_WAITING.bytes) return true;
    return this.count > SORTED_WHOLE && (waiting[waiting.length - 1] as T).time - time > WAIT_MS;
  }

  private next(): void {
    const entry = this.waiting.shift() as T;
    this.bytes -= entry.size;
    this.handedUntil = Math.max(this.handedUntil, entry.time);
    this.handOn(entry);
  }
}
