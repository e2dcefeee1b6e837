// Start-up is most of a small check's time, so the command line gets a bundle of its own, compiled ahead.
import { isAscii } from 'node:buffer';
import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { SAMPLE_LOG, WARM_UPS, WRITE_SAMPLE_LOG } from './warm-ups.mjs';

const run = promisify(execFile);
const BUNDLE = 'dist/cli.js';

/** Each of these loads modules or builds tables at start-up, for a feature that wirecheck does not use. */
const UNUSED_IMPORTS = {
  'commander node:child_process':
    "exports.spawn = (...args) => process.getBuiltinModule('node:child_process').spawn(...args);",
  'jsonc-parser ./string-intern':
    'export const cachedSpaces = [], cachedBreakLinesWithSpaces = {}, supportedEols = [];',
  'chalk #supports-color': 'export default { stdout: false, stderr: false };',
};

const replaceUnusedImports = {
  name: 'replace-unused-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:child_process|#supports-color|\.\/string-intern)$/ }, ({ importer, path }) => {
      const key = `${/.*node_modules.([\w-]+)/.exec(importer)?.[1]} ${path}`;
      return key in UNUSED_IMPORTS ? { path: key, namespace: 'unused' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'unused' }, ({ path }) => ({ contents: UNUSED_IMPORTS[path] }));
  },
};

export default async function bundleCli(options) {
  await build({
    ...options,
    entryPoints: ['src/cli/main.ts'],
    outfile: BUNDLE,
    minify: true,
    banner: { js: '(function (require) {' },
    footer: { js: '})' },
    plugins: [replaceUnusedImports],
  });
  // The launcher reads it as Latin-1, which needs no decoding. esbuild escapes all but regular expressions.
  if (!isAscii(readFileSync(BUNDLE))) throw new Error('Write other scripts in a regular expression as \\u escapes.');
  // With an empty cache the launcher compiles the source.
  writeFileSync(`${BUNDLE}.simulate.cache`, '');
  spawnSync(process.execPath, ['bin/wirecheck.js', ...WRITE_SAMPLE_LOG]);
  await Promise.all(
    Object.keys(WARM_UPS).map((name) =>
      run(process.execPath, ['scripts/warm-bytecode.mjs', BUNDLE, name], { env: {} }),
    ),
  );
  rmSync(SAMPLE_LOG);
}
