// A table with the request in one of its columns, as databases and spreadsheets export it. Each row is read as a record.
import { endOfValue, JsonError, OPEN_ARRAY, OPEN_OBJECT } from '../json/spans';
import { LIMITS } from '../support/limits';
import { type Batches, type Entry, RecordingError } from './entry';
import type { RecordReader } from './logs/record-reader';
import type { Window } from './window';

/** A quoted cell with a JSON object in it, whose own quotes are doubled. */
export const JSON_CELL = /(?:^|[,;\t|] ?)"[^"\n]*\{\s*""/m;

const DELIMITERS = [',', ';', '\t', '|'];

/** The one that stands most often outside quotes. A lone column has none. */
function delimiterOf(head: string): string {
  const unquoted = head.replace(/"[^"]*("|$)/g, '');
  const count = (delimiter: string): number => unquoted.split(delimiter).length;
  return DELIMITERS.reduce((best, other) => (count(other) > count(best) ? other : best));
}

/** Whether the cell can stand in a record as it is. One that a spreadsheet cut short stays a string. */
function isJson(cell: Buffer): boolean {
  try {
    return (
      (cell[0] === OPEN_OBJECT || cell[0] === OPEN_ARRAY) &&
      /^[[{\s]*("|[\]}]$)/.test(cell.toString('latin1', 0, 64)) &&
      endOfValue(cell, 0) === cell.length
    );
  } catch {
    return false;
  }
}

function recordOf(cells: string[], header: string[]): Buffer {
  const members = cells.flatMap((written, index) => {
    const text = written.trim();
    const cell = Buffer.from(text);
    const key = JSON.stringify(header[index]?.trim() || String(index + 1));
    const value = isJson(cell) ? cell : Buffer.from(/^(NULL|\\N)$/.test(text) ? 'null' : JSON.stringify(text));
    return [Buffer.from(`${index ? ',' : '{'}${key}:`), value];
  });
  return Buffer.concat([...members, Buffer.from('}')]);
}

const countFilled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

class Table {
  /** Where the next row starts. */
  line = 1;
  private header: string[] = [];
  private hasData = false;

  constructor(private readonly records: RecordReader) {}

  *entriesOf(rows: string[][]): Generator<Entry> {
    for (const cells of rows) {
      const { line, header } = this;
      for (const cell of cells) if (cell.includes('\n')) this.line += cell.split('\n').length - 1;
      this.line++;
      const hasJson = cells.some((cell) => cell.includes('{'));
      this.hasData ||= hasJson;
      // A title may stand above the header, and joined files repeat it.
      if (!this.hasData && countFilled(cells) > countFilled(header)) this.header = cells;
      else if (countFilled(cells) && (hasJson || cells.at(-1) !== header.at(-1))) yield* this.read(cells, line);
    }
  }

  private read(cells: string[], line: number): Iterable<Entry> {
    try {
      return this.records.read(recordOf(cells, this.header), 0, line);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      return [{ malformed: error.message, line }];
    }
  }
}

export async function* readCsv(window: Window, records: RecordReader): Batches {
  const { parse } = await import('csv-parse');
  const rows: string[][] = [];
  const parser = parse({
    delimiter: delimiterOf(window.bytes.toString('latin1', 0, 2 ** 16)),
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    max_record_size: LIMITS.entryBytes,
    // Taken here, since a stream that fails drops the rows that it still holds.
    on_record: (cells: string[]) => void rows.push(cells),
  }).on('error', () => {});
  const table = new Table(records);

  async function* rowsAfter(feed: (done: (error?: unknown) => void) => void): Batches {
    const error = await new Promise(feed);
    yield table.entriesOf(rows.splice(0));
    // Not the library's own message, which quotes the file and so may quote a credential.
    if (error) throw new RecordingError('this row is cut off, too large, or has a stray quote', table.line);
  }

  for await (const chunk of window.chunks()) yield* rowsAfter((done) => parser.write(chunk, done));
  yield* rowsAfter((done) => parser.end(done));
}
