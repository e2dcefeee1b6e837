// A pipe can be read only once, but a log that turns out to need sorting is read twice. So its start is kept.
import { InputError } from '../support/input-error';
import { MIB } from '../support/limits';
import type { OpenFile } from './read';
import { Spool } from './spool';

/** Bytes. A small log never touches the disk, and a huge one does not fill it. */
const KEPT = { inMemory: 4 * MIB, inAll: 512 * MIB };

export class Pipe {
  /** False once some of what was read could not be kept. */
  canStartOver = true;
  private stream: OpenFile | undefined;
  private bytesRead = 0;
  private isClosed = false;
  /** The copy is `head`, and then `spool`. */
  private readonly head: Buffer;
  private spool: Spool | undefined;

  constructor(
    private readonly openStream: () => OpenFile,
    private readonly kept: typeof KEPT = KEPT,
  ) {
    this.head = Buffer.allocUnsafe(kept.inMemory);
  }

  /** Reads from the start: first the copy, and then what is still to come. */
  open(): OpenFile {
    let position = 0;
    const source = async (buffer: Buffer, offset: number): Promise<number> => {
      const room = buffer.subarray(offset);
      const count = position < this.bytesRead ? this.readCopy(room, position) : await this.readOn(room);
      position += count;
      return count;
    };
    return { source, size: 0, close() {} };
  }

  /** What is in memory can still be read. */
  close(): void {
    this.isClosed = true;
    this.dropCopy();
    this.stream?.close();
  }

  private readCopy(room: Buffer, position: number): number {
    const inSpool = position - this.headLength;
    if (inSpool < 0) return this.head.copy(room, 0, position, this.headLength);
    return (this.spool as Spool).readInto(room, inSpool);
  }

  private get headLength(): number {
    return Math.min(this.bytesRead, this.kept.inMemory);
  }

  private async readOn(room: Buffer): Promise<number> {
    if (this.isClosed) return 0;
    this.stream ??= this.openStream();
    const count = await this.stream.source(room, 0);
    if (this.bytesRead + count > this.kept.inAll) this.dropCopy();
    if (this.canStartOver) this.keep(room.subarray(0, count));
    this.bytesRead += count;
    return count;
  }

  private keep(bytes: Buffer): void {
    const forDisk = bytes.subarray(bytes.copy(this.head, this.headLength));
    if (!forDisk.length) return;
    try {
      this.spool ??= new Spool();
      this.spool.append(forDisk);
    } catch (error) {
      // A log that is in order needs no copy, so a full or read-only disk must not stop it.
      if (!(error instanceof InputError)) throw error;
      this.dropCopy();
    }
  }

  private dropCopy(): void {
    this.spool?.close();
    this.spool = undefined;
    this.canStartOver = false;
  }
}
