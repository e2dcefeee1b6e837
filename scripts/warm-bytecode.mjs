// V8 compiles a function on its first call. Running a command first puts what it needs in the cache, and leaves out
// the rest, which would only make the cache slower to load.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { CLI_BUNDLES } from './cli-bundles.mjs';

const [bundle, name] = process.argv.slice(2);
const script = new Script(readFileSync(bundle, 'latin1'));
const start = script.runInThisContext();
const commands = [...CLI_BUNDLES[name].warmUp];

// The commands share this process.
process.exit = () => {};
process.on('beforeExit', () => {
  const command = commands.shift();
  if (command) {
    process.argv = [process.execPath, bundle, ...command];
    setImmediate(start, createRequire(import.meta.url));
  } else {
    writeFileSync(`${bundle}.cache`, script.createCachedData());
    process.exitCode = 0;
  }
});
