import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, LAUNCHER, ROOT } from './support/cli';

const PAGES = ['README.md', 'CHANGELOG.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/```.*?```/gs, '');

interface Example {
  command: string;
  status: number;
  output?: string;
}

/** A `text` block right after an `sh` block is the output of its last command. What npm does is left out. */
function examplesOf(page: string): Example[] {
  const blocks = [...read(page).matchAll(/^```sh\n(.*?)\n```\n(?:\n```text\n(.*?)```)?/gms)];
  return blocks.flatMap(([, script, output]) =>
    script
      .split('\n')
      .map((line, index, lines) => ({
        command: line.replace(/^npm ci && /, ''),
        status: Number(/# exits (\d)$/.exec(line)?.[1] ?? 0),
        output: index === lines.length - 1 ? output : undefined,
      }))
      .filter(({ command }) => !command.startsWith('npm ')),
  );
}

function repositoryWithFixtures() {
  const cwd = folderWith();
  cpSync(join(ROOT, 'fixtures'), join(cwd, 'fixtures'), { recursive: true });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Add fixtures']])
    execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, stdio: 'pipe' });
  return cwd;
}

function anchorsOf(page: string) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

test.each(PAGES.filter((page) => examplesOf(page).length))('the commands in %s do what it says', (page) => {
  const cwd = repositoryWithFixtures();
  const env = { PATH: process.env.PATH, NODE: process.execPath, LAUNCHER };
  for (const { command, status, output } of examplesOf(page)) {
    expect(command).toMatch(/^npx wirecheck /);
    const script = command.replace('npx wirecheck', () => '"$NODE" "$LAUNCHER"');
    const result = spawnSync('sh', ['-c', script], { cwd, env, encoding: 'utf8' });
    expect(result.status, `${command}\n${result.stdout}${result.stderr}`).toBe(status);
    if (output) expect(result.stdout, command).toBe(output);
  }
});

test('the examples are found', () => {
  expect(PAGES.flatMap(examplesOf).length).toBeGreaterThanOrEqual(20);
  expect(examplesOf('README.md').filter(({ output }) => output).length).toBeGreaterThanOrEqual(5);
});

test('relative links resolve', () => {
  const dead = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link.slice(2, -1)}`),
  );
  expect(dead).toEqual([]);
});
