import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli';
import { emptyProject, examplesIn, follow, repositoryWithFixtures } from './support/doc-examples';

const PAGES = ['README.md', 'CHANGELOG.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const TUTORIAL = 'docs/tutorial.md';
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/```.*?```/gs, '');
const examplesOf = (page: string) => examplesIn(read(page));

function anchorsOf(page: string) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

test.each(PAGES.filter((page) => examplesOf(page).length))('the examples in %s do what it says', (page) => {
  const cwd = page === TUTORIAL ? emptyProject() : repositoryWithFixtures();
  for (const example of examplesOf(page)) follow(example, cwd);
});

test('the examples are found', () => {
  expect(PAGES.flatMap(examplesOf).length).toBeGreaterThanOrEqual(20);
  expect(examplesOf('README.md').filter((it) => it.kind === 'command' && it.output).length).toBeGreaterThanOrEqual(3);
  expect(new Set(examplesOf(TUTORIAL).map(({ kind }) => kind))).toEqual(new Set(['command', 'file', 'edit']));
});

test('the README shows its scenario whole', () => {
  expect(read('README.md')).toContain(read('fixtures/shop/support.scenario.json'));
});

test('the README links every page', () => {
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

test('the changelog opens with this version', () => {
  expect(/^## (.*)/m.exec(read('CHANGELOG.md'))?.[1]).toBe(JSON.parse(read('package.json')).version);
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
