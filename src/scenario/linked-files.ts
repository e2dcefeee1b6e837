// The files that a scenario names: its base, tool lists, texts and attachments.
import { basename, dirname, isAbsolute, join, normalize } from 'node:path';
import { ensure } from '../support/collections';
import { InputError, type Place } from '../support/input-error';
import { LIMITS, MIB } from '../support/limits';
import { mediaTypeOf } from '../wire/media-type';
import { JsonDocument, utf8Bytes } from './document';
import type { Attachment, Path } from './scenario';
import type { WrittenText } from './schema';

export type ReadFile = (path: string) => Uint8Array;

/** Each method takes a path as it is written, and the place that it is written in and is relative to. */
export class LinkedFiles {
  readonly texts: Map<string, string> = new Map();
  /** By file: where a list of tools says that it has another page. */
  readonly partialToolLists: Map<string, Place> = new Map();
  private readonly contents = new Map<string, Uint8Array>();
  private bytesUsed = 0;

  constructor(private readonly readFile: ReadFile) {}

  get paths(): string[] {
    return [...this.contents.keys()];
  }

  json(written: string, place: Place): JsonDocument {
    const { file, bytes } = this.read(written, place);
    return new JsonDocument(file, bytes);
  }

  /** Line ends become `\n`, or a checkout on Windows would differ from the same commit in git. */
  text(written: string, place: Place): string {
    const { file, bytes } = this.read(written, place);
    const text = ensure(this.texts, file, () => utf8Bytes(file, bytes).toString().replace(/\r\n?/g, '\n'));
    // More likely a failed export than a wish, and a gate would pass with no prompt to check.
    if (!text) throw new InputError(`${file} is empty. For no text, write "".`, place);
    return text;
  }

  attachment(written: string, place: Place): Attachment {
    const { file, bytes } = this.read(written, place);
    const content = Buffer.from(bytes);
    // Providers refuse a file whose type is given wrongly, so its name is not trusted.
    const mediaType = mediaTypeOf(content);
    if (!mediaType) throw new InputError(`${file} is not a PNG, JPEG, GIF, WebP or PDF file.`, place);
    return { name: basename(file), mediaType, base64: content.toString('base64') };
  }

  private read(written: string, place: Place): { file: string; bytes: Uint8Array } {
    const path = written.replaceAll('\\', '/');
    const file = isAbsolute(path) ? normalize(path) : join(dirname(place.file), path);
    let bytes: Uint8Array;
    try {
      bytes = ensure(this.contents, file, () => this.readFile(file));
    } catch (error) {
      throw new InputError(`Cannot import ${(error as Error).message}`, place);
    }
    // Each use counts, since each puts the file into the requests again.
    this.bytesUsed += bytes.length;
    if (this.bytesUsed > LIMITS.entryBytes)
      throw new InputError(
        `The files named up to here pass the limit of ${LIMITS.entryBytes / MIB} MiB in all.`,
        place,
      );
    return { file, bytes };
  }
}

/** What the reader of one part of a scenario needs from the whole. */
export interface Surroundings {
  locate(path: Path): Place;
  files: LinkedFiles;
}

export function readText(
  written: WrittenText | undefined,
  path: Path,
  { files, locate }: Surroundings,
): string | undefined {
  return typeof written === 'object' ? files.text(written.from, locate([...path, 'from'])) : written;
}

/** `path` leads to what holds the key `attach`. */
export function readAttachments(
  written: string[] | undefined,
  path: Path,
  { files, locate }: Surroundings,
): Attachment[] {
  return (written ?? []).map((name, index) => files.attachment(name, locate([...path, 'attach', index])));
}
