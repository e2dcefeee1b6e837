// Writes the JSON Schemas that ship in the package, and the check that is compiled from the scenario's.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

/** Most of Ajv's code builds these. The check only has to say yes or no. */
const FAILURE_DESCRIPTION = /\{instancePath[^{}]*,params:\{[^{}]*\}[^{}]*\}/g;
const PLACE_ARGUMENT = /, \{instancePath[^{}]*,rootData\}/g;

export default async function writeSchemas(options) {
  const generator = resolve('dist/json-schemas.js');
  await build({ ...options, entryPoints: ['src/json-schemas.ts'], outfile: generator });
  await build({ ...options, entryPoints: ['src/scenario/schema.ts'], outfile: 'dist/scenario-schema.js' });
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
  const check = standaloneCode(ajv, ajv.compile(SCENARIO_CHECK));
  writeFileSync('dist/scenario-check.js', check.replace(FAILURE_DESCRIPTION, '0').replace(PLACE_ARGUMENT, ''));
}
