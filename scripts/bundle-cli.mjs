// Start-up is most of a small check's time, so the command line gets bundles of its own, compiled ahead.
import { isAscii } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { CLI_BUNDLES, SAMPLE_LOG } from './cli-bundles.mjs';

/** Each of these loads modules or builds tables at start-up, for a feature that wirecheck does not use. */
const UNUSED_IMPORTS = {
  'commander node:child_process':
    "exports.spawn = (...args) => process.getBuiltinModule('node:child_process').spawn(...args);",
  'jsonc-parser ./string-intern':
    'export const cachedSpaces = [], cachedBreakLinesWithSpaces = {}, supportedEols = [];',
  'chalk #supports-color': 'export default { stdout: false, stderr: false };',
};

const replaceUnusedImports = (omits) => ({
  name: 'replace-unused-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ importer, path }) => {
      const library = /.*node_modules.([\w-]+)/.exec(importer.replace(process.cwd(), ''))?.[1];
      const contents = library ? UNUSED_IMPORTS[`${library} ${path}`] : omits?.test(path) && 'module.exports = {};';
      return contents ? { path, namespace: 'unused', pluginData: contents } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'unused' }, ({ pluginData }) => ({ contents: pluginData }));
  },
});

export default async function bundleCli(options) {
  for (const [name, { omits }] of Object.entries(CLI_BUNDLES)) {
    const outfile = `dist/cli-${name}.js`;
    await build({
      ...options,
      entryPoints: ['src/cli/main.ts'],
      outfile,
      minify: true,
      banner: { js: '(function (require) {' },
      footer: { js: '})' },
      plugins: [replaceUnusedImports(omits)],
    });
    // The launcher reads it as Latin-1, which needs no decoding. esbuild escapes all but regular expressions.
    if (!isAscii(readFileSync(outfile))) throw new Error('Write other scripts in a regular expression as \\u escapes.');
    execFileSync(process.execPath, ['scripts/warm-bytecode.mjs', outfile, name], { env: {} });
  }
  rmSync(SAMPLE_LOG);
}
