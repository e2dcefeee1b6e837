import { isAbsolute, relative, sep } from 'node:path';

/** GitHub finds a file only by its path from the repository's root. Nothing for standard input or a file outside it. */
export function repositoryPath(file: string, root = '.'): string | undefined {
  const path = relative(root || '.', file);
  const segments = path.split(sep);
  return file === '(stdin)' || !path || isAbsolute(path) || segments[0] === '..' ? undefined : segments.join('/');
}
