// V8 compiles a function on its first call. Running the usual commands first puts what they need in the cache, and
// leaves out the rest, which would only make the cache slower to load.
const { readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const [bundle] = process.argv.slice(2);
const script = new Script(readFileSync(bundle, 'utf8'));
const start = script.runInThisContext();
const commands = [
  ['simulate', 'fixtures'],
  ['simulate', 'fixtures/cache-break.scenario.json', '--target', 'bedrock:claude-sonnet-4-6', '--format', 'json'],
  ['check', 'fixtures'],
];

process.on('beforeExit', () => {
  const command = commands.shift();
  if (command) {
    process.argv = [process.execPath, bundle, ...command];
    setImmediate(start, require);
  } else {
    writeFileSync(`${bundle}.cache`, script.createCachedData());
    process.exitCode = 0;
  }
});
