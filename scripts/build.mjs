import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import writePriceTable from './price-table.mjs';
import writeSchemas from './schemas.mjs';

const require = createRequire(import.meta.url);

/** Each becomes dist/NAME.js, which package.json points to, or a worker thread runs. */
const ENTRIES = {
  index: 'src/index.ts',
  'check-worker': 'src/sources/check-worker.ts',
};

// One CommonJS file starts in about half the time of the same code as modules. A library that is reached only through
// import() or require() is still run only on first use. Our own modules are imported up front, so that their
// constants are inlined.
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  // js-yaml's CommonJS build parses faster than the module that would be bundled.
  external: ['wirecheck/package.json', 'js-yaml'],
  // V8 loads Unicode tables to parse a pattern such as /\p{Emoji}/, even one that never runs. This makes it a call.
  supported: { 'dynamic-import': false, 'regexp-unicode-property-escapes': false, 'regexp-set-notation': false },
  logLevel: 'warning',
};

/** For any runtime, so that an import from Node fails the build. */
function bundleResolver(format, outfile) {
  const entryPoints = ['src/resolver/index.ts'];
  return build({ entryPoints, outfile, format, bundle: true, platform: 'neutral', target: 'es2023', minify: true });
}

/** One wider character would make V8 hold the whole source at two bytes each. esbuild leaves those in patterns. */
function asAscii(source) {
  return source.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

async function bundleCommandLine() {
  const { outputFiles } = await build({ ...common, entryPoints: ['src/cli/main.ts'], minify: true, write: false });
  // bin/wirecheck.js compiles the file as a script, and calls the function that it holds.
  writeFileSync('dist/cli.js', `(function (require) {\n${asAscii(outputFiles[0].text)}})\n`);
  execFileSync(process.execPath, ['scripts/warm-bytecode.mjs'], { env: {} });
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([writePriceTable(), writeSchemas(common)]);
await Promise.all([
  build({ ...common, entryPoints: ENTRIES, outdir: 'dist' }),
  bundleResolver('esm', 'dist/resolver.mjs'),
  bundleResolver('cjs', 'dist/resolver.js'),
  // Not bundled: vitest loads only as a module, and the library is beside it.
  build({ entryPoints: ['src/vitest.mts'], outfile: 'dist/vitest.mjs', format: 'esm', target: common.target }),
]);
await bundleCommandLine();

const compiler = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
execFileSync(process.execPath, [compiler, '--noCheck'], { stdio: 'inherit' });
