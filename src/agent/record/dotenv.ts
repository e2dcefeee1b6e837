// Base URLs that a command may load from a dotenv file, or may not. A recorder that ignored such a file would send a
// gateway's key to the provider. One that obeyed it could send the user's key to any address that a checkout names.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { onFile, statOf } from '../../files/read';
import { pathsNamedIn } from '../../files/write';
import { HOSTS } from '../../providers/hosts';
import type { Environment } from '../process/child';

export interface DotenvBaseUrl {
  name: string;
  value: string;
  file: string;
}

const DOTENV_NAME = /\.env(\.|$)/;

function baseUrlsIn(file: string): DotenvBaseUrl[] {
  if (!statOf(file)?.isFile()) return [];
  const names = HOSTS.flatMap(({ variables }) => Object.keys(variables.baseUrls));
  const text = onFile(file, () => readFileSync(file, 'utf8')).trimStart();
  return Object.entries(process.getBuiltinModule('node:util').parseEnv(text)).flatMap(([name, value]) =>
    value && names.includes(name) ? { name, value, file } : [],
  );
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The likeliest file comes last. None replaces a variable that is set. */
export function dotenvBaseUrls(command: string[], cwd: string, inherited: Environment): DotenvBaseUrl[] {
  // python-dotenv looks upwards from the script, and an option such as --env-file names any file.
  const named = pathsNamedIn(command.slice(1), cwd);
  const folders = new Set([resolve(cwd), ...named.map(dirname)].flatMap(foldersUpFrom));
  const files = [
    ...[...folders].reverse().map((folder) => join(folder, '.env')),
    resolve(cwd, '.env.local'),
    ...named.filter((path) => DOTENV_NAME.test(basename(path))),
  ];
  return files.flatMap(baseUrlsIn).filter(({ name }) => inherited[name] === undefined);
}
