import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli';

/** A folder imports only from itself and from those before it. */
const LAYERS =
  'support json providers wire scenario resolver formats recordings files check cost agent diff init report sources snapshots api cli'.split(
    ' ',
  );
/** These may touch files, processes, the clock and the environment. */
const EDGE = ['files', 'agent', 'sources', 'snapshots', 'api', 'cli'];

const source = join(ROOT, 'src');
const files = (readdirSync(source, { recursive: true }) as string[]).filter(
  (name) => name.includes(sep) && name.endsWith('.ts'),
);
const textOf = (file: string) => readFileSync(join(source, file), 'utf8');
const layerOf = (file: string) => file.split(sep)[0];

function importsOf(file: string) {
  const specifiers = [...textOf(file).matchAll(/(?:from |import\()'(\.[^']*)'/g)].map(([, specifier]) => specifier);
  return specifiers
    .map((specifier) => relative(source, resolve(source, dirname(file), specifier)))
    .filter((path) => !path.startsWith('..'));
}

test('every folder has its place in the order', () => {
  expect([...new Set(files.map(layerOf))].sort()).toEqual(LAYERS.toSorted());
});

test('imports run one way', () => {
  const upward = files.flatMap((file) =>
    importsOf(file)
      .filter((path) => LAYERS.indexOf(layerOf(path)) > LAYERS.indexOf(layerOf(file)))
      .map((path) => `${file} imports ${path}`),
  );
  expect(upward).toEqual([]);
});

test('the checks never ask the resolver', () => {
  const judges = files.filter((file) => layerOf(file) === 'check');
  expect(judges.filter((file) => importsOf(file).some((path) => layerOf(path) === 'resolver'))).toEqual([]);
  expect(
    judges.filter(
      (file) =>
        /^check.(cache|link|compare|tools)/.test(file) && importsOf(file).some((path) => layerOf(path) === 'formats'),
    ),
  ).toEqual([]);
});

test('files, processes, the clock and the environment stay at the edge', () => {
  const impure = /node:(fs|child_process|net|http)|process\.(env|exit|std|cwd)|Date\.now|new Date\(\)/;
  expect(files.filter((file) => !EDGE.includes(layerOf(file)) && impure.test(textOf(file)))).toEqual([]);
});

test("only providers/ tests a host's or a model's name", () => {
  const names =
    'openai|azure|google|vertex|bedrock|moonshot|kimi|openrouter|deepseek|xai|grok|mistral|groq|qwen|nova|llama|claude|gpt';
  const tests = [
    // A comparison with a name, or a search for one.
    new RegExp(`(provider|model|name|url)\\w* [!=]== '(${names}|anthropic|gemini)`, 'i'),
    new RegExp(`(includes|startsWith|endsWith)\\('[^']*(${names})`, 'i'),
    new RegExp(`/[^/ ]*(${names}|gemini-)[^/ ]*/\\w*\\.(test|exec)\\(`, 'i'),
  ];
  const offending = files
    .filter((file) => layerOf(file) !== 'providers')
    .flatMap((file) =>
      textOf(file)
        .split('\n')
        .flatMap((line) => (tests.some((it) => it.test(line)) ? `${file}: ${line.trim()}` : [])),
    );
  expect(offending).toEqual([]);
});
