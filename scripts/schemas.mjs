// Writes the JSON Schemas that ship in the package, and the check that is compiled from the scenario's.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

export default async function writeSchemas(options) {
  const generator = resolve('dist/json-schemas.js');
  await build({ ...options, entryPoints: ['src/json-schemas.ts'], outfile: generator });
  const { JSON_SCHEMAS, SCENARIO_CHECK } = createRequire(import.meta.url)(generator);
  rmSync(generator);
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) {
    writeFileSync(`dist/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
  }

  const ajv = new Ajv({
    code: { source: true },
    inlineRefs: 4,
    strict: false,
    messages: false,
    unicode: false,
    logger: false,
  });
  writeFileSync('dist/scenario-check.js', standaloneCode(ajv, ajv.compile(SCENARIO_CHECK)));
}
