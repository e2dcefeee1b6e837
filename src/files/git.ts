// Files as they are at a git ref. Only commands that read are used, so the work tree and the index are never touched.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { sourceOfChunks } from '../recordings/window';
import { InputError } from '../support/input-error';
import { LIMITS } from '../support/limits';
import { disk, type FileTree, isInside, SKIPPED_FOLDERS } from './read';

const KINDS: Record<string, 'file' | 'folder'> = { blob: 'file', tree: 'folder' };
const LINK_MODE = '120000';

function git(folder: string, args: string[], input?: string): Buffer {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd: folder,
    input,
    maxBuffer: LIMITS.entryBytes,
  });
  if (status === 0) return stdout;
  throw new InputError(`git ${args[0]} failed: ${error?.message ?? stderr.toString().trim().split('\n')[0]}`);
}

/** The path may be gone from the work tree, and some of its folders too. */
function realLocation(path: string): { folder: string; real: string } {
  const absolute = resolve(path);
  let folder = existsSync(absolute) && disk.kind(absolute) === 'folder' ? absolute : dirname(absolute);
  while (!existsSync(folder)) folder = dirname(folder);
  return { folder, real: join(realpathSync(folder), relative(folder, absolute)) };
}

export interface GitTree extends FileTree {
  /** The files that git takes to have moved since the ref, by their absolute paths. */
  renames(): { from: string; to: string }[];
  /** The files that were read from the disk, since git has no past for them. */
  untracked: Set<string>;
}

/** `near` is a path in the repository. */
export function gitTree(ref: string, near: string): GitTree {
  const root = realpathSync(git(realLocation(near).folder, ['rev-parse', '--show-toplevel']).toString().trim());
  const describe = (name: string): string[] =>
    git(root, ['cat-file', '--batch-check', '--follow-symlinks'], `${name}\n`).toString().trim().split(' ');
  const [commit, refType] = ref.includes('\n') ? [] : describe(`${ref}^{commit}`);
  if (refType !== 'commit')
    throw new InputError(`git has no commit "${ref}". In CI, fetch it first: a shallow clone lacks it.`);
  const objects = new Map<string, string[]>();
  /** The blob that says where each listed link leads. */
  const links = new Map<string, string>();
  const untracked = new Set<string>();

  /** Nothing for a path outside the repository, which has no past and is read from the disk. */
  function objectAt(path: string): string[] | undefined {
    const { real } = realLocation(path);
    if (!isInside(real, root)) return undefined;
    const inside = relative(root, real);
    const found = objects.get(path) ?? describe(`${commit}:${inside.replaceAll(sep, '/')}`);
    objects.set(path, found);
    return found;
  }

  function blobOf([id = '', type]: string[], file: string): string {
    if (type !== 'blob') throw new InputError(`no such file at ${ref}`, { file });
    return id;
  }

  /** Such as a generated file that git ignores, or one in a submodule. It has no past either. */
  function isUntracked(path: string): boolean {
    const { real } = realLocation(path);
    return existsSync(real) && !git(root, ['--literal-pathspecs', 'ls-files', '--', real]).length;
  }

  function realPath(path: string): string {
    const link = links.get(resolve(path));
    return link ? realPath(resolve(dirname(path), git(root, ['cat-file', 'blob', link]).toString())) : resolve(path);
  }

  return {
    realPath,
    untracked,

    renames() {
      const listing = git(root, ['diff-index', '-M', '--diff-filter=R', '--name-status', '-z', commit as string]);
      // The user's path may lead into the repository through a link.
      const asNamed = (name = ''): string => resolve(near, relative(realLocation(near).real, join(root, name)));
      return [...listing.toString().matchAll(/R\d*\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to]) => ({
        from: join(root, from),
        to: asNamed(to),
      }));
    },

    kind(path) {
      const object = objectAt(path);
      return object ? KINDS[object[1] ?? ''] : disk.kind(path);
    },

    list(folder) {
      const rows = git(root, ['ls-tree', '-r', '-z', objectAt(folder)?.[0] ?? ''])
        .toString()
        .split('\0');
      const files = rows.flatMap((row) => {
        const [, mode, id = '', name] = /^(\d+) blob (\w+)\t(.*)$/s.exec(row) ?? [];
        if (!name || name.split('/').some((part) => SKIPPED_FOLDERS.has(part))) return [];
        const path = join(folder, name);
        if (mode !== LINK_MODE) objects.set(path, [id, 'blob']);
        if (objectAt(path)?.[1] !== 'blob') return [];
        if (mode === LINK_MODE) links.set(resolve(path), id);
        return path;
      });
      return files.sort();
    },

    read(path) {
      const object = objectAt(path);
      if (object && (object[1] === 'blob' || !isUntracked(path)))
        return git(root, ['cat-file', 'blob', blobOf(object, path)]);
      untracked.add(path);
      return disk.read(path);
    },

    open(path) {
      const object = objectAt(path);
      if (!object) return disk.open(path);
      const { spawn } = process.getBuiltinModule('node:child_process');
      const child = spawn('git', ['cat-file', 'blob', blobOf(object, path)], {
        cwd: root,
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      return {
        source: sourceOfChunks(child.stdout),
        size: Number(object[2] ?? 0),
        close: () => child.stdout.destroy(),
      };
    },
  };
}
