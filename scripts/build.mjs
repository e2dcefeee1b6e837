import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import bundleCli from './bundle-cli.mjs';
import writePriceTable from './price-table.mjs';
import writeSchemas from './schemas.mjs';

const require = createRequire(import.meta.url);

// One CommonJS file starts in about half the time of the same code as modules. What only some commands need
// stays outside it, and is required on first use.
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['js-yaml'],
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([writePriceTable(), writeSchemas(common)]);
await Promise.all([
  bundleCli(common),
  build({ ...common, entryPoints: ['src/index.ts'], outdir: 'dist' }),
  // Not bundled: vitest loads only as a module, and the library is beside it.
  build({ entryPoints: ['src/vitest.mts'], outfile: 'dist/vitest.mjs', format: 'esm', target: common.target }),
]);

const compiler = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
execFileSync(process.execPath, [compiler, '--noCheck'], { stdio: 'inherit' });
