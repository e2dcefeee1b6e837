// Sorts a log that is far from time order, such as an export with the newest entry first. Only a line of bookkeeping
// for each request stays in memory.
import { Spool, type SpoolPlace } from '../files/spool';
import { stringify } from '../json/value';
import type { Capture } from '../wire/capture';
import { release } from '../wire/pieces';
import type { PendingRequest } from './log-reader';

interface Spooled extends SpoolPlace, Pick<PendingRequest, 'number' | 'time' | 'checker' | 'reader'> {
  /** The record is the capture's other fields as JSON, its response, and its body. */
  fieldsEnd: number;
  responseEnd: number;
}

export class SpooledOrder {
  readonly late = 0;
  private readonly spool = new Spool();
  private readonly index: Spooled[] = [];

  constructor(private readonly handOn: (entry: PendingRequest) => void) {}

  /** Call while the capture's body is still in its reader's buffer. */
  add({ capture, number, time, checker, reader, fresh }: PendingRequest): void {
    const { body, pieces, response, ...rest } = capture;
    const raw = typeof response === 'function' ? response() : undefined;
    const fields = Buffer.from(
      stringify({ ...rest, response: typeof response === 'function' ? undefined : response } as never),
    );
    const { offset, length } = this.spool.append(Buffer.concat([fields, raw ?? Buffer.alloc(0), body]));
    const [fieldsEnd, responseEnd] = [fields.length, fields.length + (raw?.length ?? 0)];
    this.index.push({ offset, length, fieldsEnd, responseEnd, number, time, checker, reader });
    release(fresh);
  }

  flush(): void {
    // Two entries that both lack a time give NaN, which keeps their order.
    for (const spooled of this.index.sort((a, b) => a.time - b.time || 0)) {
      const { fieldsEnd, responseEnd, number, time, checker, reader } = spooled;
      const record = this.spool.read(spooled);
      const capture: Capture = {
        ...JSON.parse(record.toString('utf8', 0, fieldsEnd)),
        body: record.subarray(responseEnd),
      };
      if (responseEnd > fieldsEnd) capture.response = () => record.subarray(fieldsEnd, responseEnd);
      this.handOn({ capture, number, time, checker, reader, fresh: [], size: record.length });
    }
  }

  close(): void {
    this.spool.close();
  }
}
