// Turns the records of one file into entries. It tries the places where earlier records had their request, and
// searches only a record that has none there.
import { eachElement, endOfValue, JsonError, OPEN_OBJECT } from '../../json/spans';
import { stringify } from '../../json/value';
import type { Capture } from '../../wire/capture';
import type { PieceStore } from '../../wire/pieces';
import { countLines, type Entry, NO_BODY } from '../entry';
import { type NearbyFiles, requestInFile } from './body-files';
import { isLangChainRun, isPrintedRequest, looksLikeRequest, mayBeRequest } from './embedded';
import { envelopeOf } from './envelope';
import { loggedRequest } from './logged-request';
import type { Member } from './members';
import { Place, placesNamed, usualPlaces } from './places';
import { choose, type Hit, searchText, searchValue } from './search';
import { flatSpan, spanRequest } from './spans';
import { type Found, Walk } from './walk';

export interface ReadOptions {
  /** `--body`: a JSON pointer to the request in each record, which turns the search off. */
  body?: string;
  readNearby?: NearbyFiles;
}

/** A log whose keys are ids would otherwise add a place for each record. */
const MOST_PLACES = 32;
const LANGCHAIN_RUN =
  'LangChain traces its own message objects, and not the request that was sent; try "wirecheck record"';

export class RecordReader {
  /** Where the last record that `read` was given ended. */
  end = 0;
  private readonly walk: Walk;
  /** For the elements of each list, and for flattened spans. */
  private readonly inner = new Map<string, RecordReader>();
  /** The fields of the record that this reader's records are part of. */
  private around: Member[][] = [];
  private placesLearnt = 0;
  private hadRival = false;

  private constructor(
    private readonly store: PieceStore,
    private readonly options: ReadOptions,
    private readonly root: Place,
    private readonly searches: boolean,
  ) {
    this.walk = new Walk(store);
  }

  static forLog(store: PieceStore, options: ReadOptions): RecordReader {
    const { body } = options;
    return new RecordReader(
      store,
      options,
      body === undefined ? usualPlaces('') : placesNamed(body),
      body === undefined,
    );
  }

  /** For a container whose entries all have the usual layout. */
  static withoutSearch(store: PieceStore): RecordReader {
    return new RecordReader(store, {}, usualPlaces(''), false);
  }

  /** The entries of the JSON value at `start`. Throws a `JsonError` if it is damaged. */
  read(bytes: Buffer, start: number, line: number): Iterable<Entry> {
    this.walk.reset();
    const end = this.walk.value(bytes, start, this.root);
    if (!this.walk.found && this.searches)
      this.learn(searchValue({ key: '', bytes, start, end }), (root) => this.walk.value(bytes, start, root));
    this.end = end;
    const entries = this.entries(bytes, start, line);
    const isUnread = Array.isArray(entries) && entries[0].body === NO_BODY && (this.searches || this.walk.found);
    if (!isUnread || !isLangChainRun(bytes.subarray(start, end))) return entries;
    return [{ body: NO_BODY, line, whyUnread: LANGCHAIN_RUN }];
  }

  /** The entries of a line of text. Throws a `JsonError` if it has a request that cannot be read. */
  readText(text: Buffer, line: number): Iterable<Entry> {
    this.walk.reset();
    try {
      this.walk.text(text, this.root);
      if (!this.walk.found && this.searches) this.learn(searchText(text), (root) => this.walk.text(text, root));
    } catch (error) {
      if (!(error instanceof JsonError) || (text[0] === OPEN_OBJECT ? mayBeRequest : looksLikeRequest)(text))
        throw error;
      this.walk.reset();
    }
    if (!this.walk.result && this.searches && isPrintedRequest(text))
      return [{ body: NO_BODY, losses: ['request-missing'], line }];
    return this.entries(text, 0, line);
  }

  private learn(hits: Hit[], walkFrom: (root: Place) => void): void {
    const { best, hasRival } = choose(hits) ?? {};
    // The walk has dealt with a wire body that is cut off.
    if (!best || (best.kind === 'cut' && this.walk.result?.place.isWireBody)) return;
    if (this.placesLearnt++ < MOST_PLACES) this.root.at(best.path).holds = best.holds;
    this.hadRival = hasRival === true;
    // Alone, since another known place could lead the walk astray again.
    const only = new Place(this.root.pointer);
    only.at(best.path).holds = best.holds;
    this.walk.reset();
    walkFrom(only);
  }

  private entries(bytes: Buffer, start: number, line: number): Iterable<Entry> {
    const found = this.walk.result;
    if (this.around.length) found?.around.push(...this.around);
    if (found?.kind === 'list') {
      const { value } = found;
      return this.elements(found, value, value.bytes === bytes ? line + countLines(bytes, start, value.start) : line);
    }
    if (found?.kind === 'span') return this.span(found, found.value, line);
    return [this.placed(found ? this.captureOf(found) : { body: NO_BODY }, found, line)];
  }

  private captureOf(found: Found): Capture {
    if (found.kind === 'other' || (found.kind === 'request' && !found.members)) return envelopeOf(found, this.store);
    try {
      if (found.kind === 'request' || found.kind === 'messages') return loggedRequest(found, this.store);
      if (found.kind === 'file') return requestInFile(found, this.store, this.options.readNearby);
    } catch (error) {
      // The record is sound, but a part of the request in it, or the file that it names, is cut.
      if (!(error instanceof JsonError)) throw error;
    }
    return { body: NO_BODY, losses: ['request-missing'] };
  }

  private placed(capture: Capture, found: Found | undefined, line: number): Capture {
    capture.line = line;
    if (found && capture.body.length && found.kind !== 'other' && (!found.place.isWireBody || this.root.pointer))
      capture.foundAt = found.place.pointer || undefined;
    if (this.hadRival) capture.losses = [...(capture.losses ?? []), 'several-requests'];
    this.hadRival = false;
    return capture;
  }

  private readerBelow(pointer: string, named?: Place): RecordReader {
    const reader =
      this.inner.get(pointer) ?? new RecordReader(this.store, this.options, named ?? usualPlaces(pointer), !named);
    if (this.inner.size < MOST_PLACES) this.inner.set(pointer, reader);
    reader.hadRival = this.hadRival;
    this.hadRival = false;
    return reader;
  }

  private span(found: Found, value: Member, line: number): Iterable<Entry> {
    const span = flatSpan(value);
    const capture = spanRequest(span);
    if (capture) return [this.placed(capture, found, line)];
    const record = Buffer.from(stringify({ ...span, 'gen_ai.operation.name': undefined }));
    return this.readerBelow(`${found.place.pointer}/attributes`).read(record, 0, line);
  }

  private *elements({ place, around }: Found, { bytes, start }: Member, firstLine: number): Generator<Entry> {
    const starts: number[] = [];
    const { index, place: named } = place.inElements ?? {};
    const reader = this.readerBelow(`${place.pointer}/*`, named);
    let [line, counted] = [firstLine, start];
    try {
      eachElement(bytes, start, (at) => {
        starts.push(at);
        return endOfValue(bytes, at);
      });
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      yield { malformed: error.message, line: line + countLines(bytes, start, error.offset) };
    }
    const picked = index === undefined ? starts : starts.slice(index, index + 1);
    // The fields around a list describe its element only if it has no other.
    reader.around = picked.length === 1 ? around : [];
    for (const at of picked) {
      line += countLines(bytes, counted, at);
      counted = at;
      try {
        yield* reader.read(bytes, at, line);
      } catch (error) {
        if (!(error instanceof JsonError)) throw error;
        yield { malformed: error.message, line };
      }
    }
  }
}
