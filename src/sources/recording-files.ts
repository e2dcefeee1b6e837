import { basename, dirname, join } from 'node:path';
import type { Unreadable } from '../check/report';
import { Pipe } from '../files/pipe';
import { disk, type FileTree, isPipe, type OpenFile } from '../files/read';
import type { OpenOptions } from '../recordings';
import { sourceOfChunks } from '../recordings/window';
import { groupBy } from '../support/collections';
import { describePlace, InputError } from '../support/input-error';

/** A file, a folder, `-` for standard input, or a recording that is already in memory. */
export type RecordingInput = string | { name: string; content: string | Uint8Array };

export interface RecordingFile {
  name: string;
  open(): OpenFile;
  /** A file that was only found in a folder may be anything. */
  inFolder: boolean;
  /** For standard input or a named pipe. `open` reads through it, and `checkStream` closes it. */
  pipe?: Pipe;
  /** Another thread can open it by its name. */
  isOnDisk?: boolean;
  /** Where links lead. Only for what has a place among files. */
  realPath?(): string;
  /** For `openRecording`. */
  reading: OpenOptions;
}

/** What logs and their rotated copies are called. Those that a cloud service exports may have no extension. */
const LOG_NAME = /^[^.]*$|\.(jsonl?|ndjson|har|ya?ml|gz|log|wire|csv|tsv|txt|out)([.-][\d-]+)?$/i;

function readNearby(log: string, path: string, files: FileTree): Buffer | undefined {
  const file = join(dirname(log), path);
  try {
    return files.kind(file) === 'file' ? files.read(file) : undefined;
  } catch (error) {
    // The record that names it is reported as lacking its request.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Leaves out the files that hold a body for a log among `files`, which reads them itself. */
export function withoutBodyFiles(files: RecordingFile[]): RecordingFile[] {
  const names = new Set(files.map(({ name }) => join(name)));
  const folders = new Set(files.map(({ name }) => join(dirname(name))));
  const isClaudeCodes = (name: string): boolean =>
    /\.(request|response)\.json$/.test(name) && names.has(join(dirname(name), 'index.jsonl'));
  const isBedrocks = (name: string): boolean =>
    /(^|[/\\])data[/\\][^/\\]+_(input|output)\.json(\.gz)?$/.test(name) && folders.has(join(name, '../..'));
  return files.filter(({ name }) => !isClaudeCodes(name) && !isBedrocks(name));
}

/** With no index, Claude Code's bodies have random names and no time. A conversation's requests grow, so size orders them. */
function inOrderOfGrowth(files: RecordingFile[]): RecordingFile[] {
  const sizes = new Map<RecordingFile, number>();
  for (const file of files.filter(({ name }) => /[\da-f-]{36}\.request\.json$/.test(name))) {
    const opened = file.open();
    sizes.set(file, opened.size);
    opened.close();
  }
  return files.toSorted((a, b) => (sizes.get(a) ?? 0) - (sizes.get(b) ?? 0));
}

export function recordingFile(name: string, inFolder: boolean, files: FileTree, body?: string): RecordingFile {
  return {
    name,
    open: () => files.open(name),
    inFolder,
    isOnDisk: files === disk,
    realPath: () => files.realPath(name),
    reading: {
      body,
      mayBeAnything: inFolder && !LOG_NAME.test(basename(name)),
      readNearby: (path) => readNearby(name, path, files),
    },
  };
}

function piped(file: RecordingFile): RecordingFile {
  const pipe = new Pipe(file.open);
  return { ...file, pipe, isOnDisk: false, realPath: undefined, open: () => pipe.open() };
}

export function recordingFiles(input: RecordingInput, files: FileTree = disk, body?: string): RecordingFile[] {
  if (body && !body.startsWith('/'))
    throw new InputError('--body takes a JSON pointer, which starts with a slash, such as /llm/params.');
  const ofChunks = (name: string, chunks: () => Iterable<Buffer> | AsyncIterable<Buffer>): RecordingFile => ({
    name,
    inFolder: false,
    reading: { body },
    open: () => ({ source: sourceOfChunks(chunks()), size: 0, close() {} }),
  });
  if (typeof input !== 'string') return [ofChunks(input.name, () => [Buffer.from(input.content)])];
  if (input === '-') return [piped(ofChunks('(stdin)', () => process.stdin))];
  const kind = files.kind(input);
  if (!kind) throw new InputError('no such file or folder', { file: input });
  if (files === disk && isPipe(input)) return [piped(recordingFile(input, false, files, body))];
  const names = kind === 'folder' ? files.list(input) : [input];
  const found = names.map((name) => recordingFile(name, kind === 'folder', files, body));
  return inOrderOfGrowth(withoutBodyFiles(found));
}

/** Each file of the inputs once. Log rotation keeps a link such as `current.log`, whose requests must not count twice. */
export function distinctFiles(
  inputs: RecordingInput[],
  body: string | undefined,
  tree: FileTree = disk,
): RecordingFile[] {
  const files = withoutBodyFiles(inputs.flatMap((input) => recordingFiles(input, tree, body)));
  return [...groupBy(files, (file) => file.realPath?.() ?? file)].map(([real, same]) => {
    const isOriginal = ({ name }: RecordingFile): boolean =>
      typeof real === 'string' && basename(real) === basename(name);
    return same.find(({ inFolder }) => !inFolder) ?? same.find(isOriginal) ?? same[0];
  });
}

export function nothingReadable(unreadable: Unreadable[], inputs: RecordingInput[]): InputError {
  const [first, ...rest] = unreadable;
  const names = inputs.map((input) => (typeof input === 'string' ? input : input.name));
  if (!first) return new InputError(`No LLM request found in ${names.join(', ')}.`);
  const { message, ...place } = first;
  return new InputError(
    [message, ...rest.slice(0, 9).map((it) => `${describePlace(it)}: ${it.message}`)].join('\n'),
    place,
  );
}
