// Where inputs come from: the disk here, a git ref in git.ts.
import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { ByteSource } from '../recordings/window';
import { InputError } from '../support/input-error';
import { LIMITS, MIB } from '../support/limits';

export interface OpenFile {
  source: ByteSource;
  /** Zero if unknown. */
  size: number;
  close(): void;
}

export interface FileTree {
  kind(path: string): 'file' | 'folder' | undefined;
  /** Every file below a folder, sorted. */
  list(folder: string): string[];
  /** The same for a listed file and for every link to it. */
  realPath(path: string): string;
  /** For small files. */
  read(path: string): Buffer;
  open(path: string): OpenFile;
}

const REASONS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'this is a folder, not a file',
  ENOTDIR: 'part of this path is not a folder',
  EEXIST: 'a file is in the way',
  ELOOP: 'this link leads in a circle',
  ENOSPC: 'the disk is full',
};

/** Runs a file operation, and turns its failure into a message that names the file. */
export function onFile<T>(file: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new InputError(REASONS[code ?? ''] ?? message, { file }) : error;
  }
}

export function statOf(path: string): Stats | undefined {
  return onFile(path, () => statSync(path, { throwIfNoEntry: false }));
}

/** Or a device, or a shell's here-string, which is a file with no name left: whatever has no place among files. */
export function isPipe(path: string): boolean {
  const stats = statOf(path);
  return stats !== undefined && (stats.isFile() ? stats.nlink === 0 : !stats.isDirectory());
}

/** Also true for the folder itself. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

const GLIMPSE_BYTES = 2 ** 16;

function glimpse(file: string, position: number): string {
  return onFile(file, () => {
    const bytes = Buffer.alloc(GLIMPSE_BYTES);
    const descriptor = openSync(file, 'r');
    const count = readSync(descriptor, bytes, 0, bytes.length, position);
    closeSync(descriptor);
    return new TextDecoder().decode(bytes.subarray(0, count));
  });
}

/** Enough of a file's start to tell what it is. */
export function headOf(file: string): string {
  return glimpse(file, 0);
}

export function lastLinesOf(file: string): string {
  return glimpse(file, Math.max(0, (statOf(file)?.size ?? 0) - 512));
}

export const SKIPPED_FOLDERS = new Set(['node_modules', '.git']);

function listFiles(folder: string): string[] {
  return onFile(folder, () => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return SKIPPED_FOLDERS.has(entry.name) ? [] : listFiles(path);
    // A link to a folder could lead in a circle, and one to itself or to nothing leads to no file.
    return entry.isFile() || (entry.isSymbolicLink() && existsSync(path) && statOf(path)?.isFile()) ? path : [];
  });
}

export const disk: FileTree = {
  kind(path) {
    const stats = statOf(path);
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  },

  list: (folder) => listFiles(folder).sort(),

  realPath: (path) => onFile(path, () => realpathSync.native(path)),

  read(path) {
    const descriptor = onFile(path, () => openSync(path, 'r'));
    try {
      // A pipe or a device has no size to ask for, and may never end.
      const chunks: Buffer[] = [];
      for (let size = 0; size <= LIMITS.scenarioBytes; ) {
        const chunk = Buffer.allocUnsafe(GLIMPSE_BYTES);
        const count = onFile(path, () => readSync(descriptor, chunk));
        if (!count) return Buffer.concat(chunks);
        chunks.push(chunk.subarray(0, count));
        size += count;
      }
      throw new InputError(`The file is larger than the limit of ${LIMITS.scenarioBytes / MIB} MiB.`, { file: path });
    } finally {
      closeSync(descriptor);
    }
  },

  open(path) {
    const descriptor = onFile(path, () => openSync(path, 'r'));
    return {
      source: (buffer, offset) =>
        onFile(path, () => readSync(descriptor, buffer, offset, buffer.length - offset, null)),
      size: fstatSync(descriptor).size,
      close: () => closeSync(descriptor),
    };
  },
};
