// Base URLs that a command may load from a dotenv file. Such a file never replaces a variable that is set, so a
// recorder that ignored it would send a gateway's key to the provider's own address.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { onFile, statOf } from '../../files/read';
import { pathsNamedIn } from '../../files/write';
import { HOSTS } from '../../providers/hosts';
import type { Environment } from '../process/child';

export interface DotenvBaseUrls {
  /** From the working folder, where every loader looks. */
  values: Environment;
  /** The names that some other file sets, each with that file. The command may or may not load it. */
  doubtful: Map<string, string>;
}

/** Later files win, as in the tools that read both. */
const USUAL_FILES = ['.env', '.env.local'];
const DOTENV_NAME = /\.env(\.|$)/;

function baseUrlsIn(file: string): [string, string | undefined][] {
  if (!statOf(file)?.isFile()) return [];
  const names = HOSTS.flatMap(({ variables }) => Object.keys(variables.baseUrls));
  const text = onFile(file, () => readFileSync(file, 'utf8')).trimStart();
  return Object.entries(process.getBuiltinModule('node:util').parseEnv(text)).filter(([name]) => names.includes(name));
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function dotenvBaseUrls(command: string[], cwd: string, inherited: Environment): DotenvBaseUrls {
  const usual = USUAL_FILES.flatMap((name) => baseUrlsIn(join(cwd, name)));
  const values = Object.fromEntries(usual.filter(([name]) => inherited[name] === undefined));
  // python-dotenv looks upwards from the script, and an option such as --env-file names any file.
  const named = pathsNamedIn(command.slice(1), cwd);
  const folders = new Set([resolve(cwd), ...named.map(dirname)].flatMap(foldersUpFrom));
  const others = [
    ...[...folders].map((folder) => join(folder, '.env')),
    ...named.filter((path) => DOTENV_NAME.test(basename(path))),
  ];
  const doubtful = others.flatMap((file) => baseUrlsIn(file).map(([name]): [string, string] => [name, file]));
  return { values, doubtful: new Map(doubtful.filter(([name]) => (inherited[name] ?? values[name]) === undefined)) };
}
