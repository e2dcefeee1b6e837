// Writes the JSON Schemas that ship in the package.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';

export default async function writeSchemas(options) {
  const generator = resolve('dist/json-schemas.js');
  await build({ ...options, entryPoints: ['src/json-schemas.ts'], outfile: generator });
  const { JSON_SCHEMAS } = createRequire(import.meta.url)(generator);
  rmSync(generator);
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) {
    writeFileSync(`dist/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
  }
}
