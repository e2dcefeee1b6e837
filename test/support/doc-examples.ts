// Follows a page of the docs as a reader would. The opening line of a code block says what to do with it:
//
//   sh            Run each line. It exits with 0, or as its "# exits N" says. What npm does is left out.
//   text          Right after sh: the output of its last line. A line "…" stands for any lines.
//   diff FILE     Make this edit.
//   json FILE     Save this file. So with any other language.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { folderWith, LAUNCHER, ROOT } from './cli';

type Example =
  | { kind: 'command'; command: string; status: number; output?: string }
  | { kind: 'file' | 'edit'; file: string; text: string };

const ENV = {
  PATH: process.env.PATH,
  NODE: process.execPath,
  LAUNCHER,
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

function commandsOf(script: string, output: string | undefined): Example[] {
  return script
    .trimEnd()
    .split('\n')
    .map((line, index, lines) => ({
      kind: 'command' as const,
      command: line.replace(/^npm ci && /, ''),
      status: Number(/# exits (\d)$/.exec(line)?.[1] ?? 0),
      output: index === lines.length - 1 ? output : undefined,
    }))
    .filter(({ command }) => !command.startsWith('npm '));
}

export function examplesIn(page: string): Example[] {
  const blocks = [...page.matchAll(/^```(\w+)(?: (\S+))?\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?/gms)];
  return blocks.flatMap(([, language, file, text, output]): Example[] => {
    if (file) return [{ kind: language === 'diff' ? 'edit' : 'file', file, text }];
    return language === 'sh' ? commandsOf(text, output) : [];
  });
}

/** A folder in which wirecheck was just installed. */
export function emptyProject(): string {
  const cwd = folderWith();
  cpSync(join(ROOT, 'fixtures'), join(cwd, 'node_modules/wirecheck/fixtures'), { recursive: true });
  return cwd;
}

export function repositoryWithFixtures(): string {
  const cwd = folderWith();
  cpSync(join(ROOT, 'fixtures'), join(cwd, 'fixtures'), { recursive: true });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Add fixtures']])
    execFileSync('git', args, { cwd, env: ENV, stdio: 'pipe' });
  return cwd;
}

/** The example agent reads the clock. */
const withoutTimes = (text: string) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME');

function expectOutput(actual: string, shown: string, command: string) {
  const passages = shown.split(/^…\n/m);
  if (passages.length === 1) expect(actual, command).toBe(shown);
  else for (const passage of passages) expect(actual, command).toContain(passage);
}

function edited(content: string, diff: string) {
  const linesOf = (sign: RegExp) => diff.match(sign)?.map((line) => line.slice(1)) ?? [];
  const [before, after] = [linesOf(/^[- ].*\n/gm).join(''), linesOf(/^[+ ].*\n/gm).join('')];
  expect(content).toContain(before);
  return content.replace(before, () => after);
}

export function follow(example: Example, cwd: string): void {
  if (example.kind !== 'command') {
    const path = join(cwd, example.file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, example.kind === 'edit' ? edited(readFileSync(path, 'utf8'), example.text) : example.text);
    return;
  }
  const { command, status, output } = example;
  const script = command.replace('npx wirecheck', () => '"$NODE" "$LAUNCHER"');
  const result = spawnSync('sh', ['-c', script], { cwd, env: ENV, encoding: 'utf8' });
  expect(result.status, `${command}\n${result.stdout}${result.stderr}`).toBe(status);
  if (output) expectOutput(withoutTimes(result.stdout), withoutTimes(output), command);
}
