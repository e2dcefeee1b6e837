// Writes the bytecode that bin/wirecheck.js starts from. V8 compiles a function on its first call, so the common
// commands are run first: that puts what they need in the cache.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import v8 from 'node:v8';
import { Script } from 'node:vm';

const BUNDLE = 'dist/cli.js';
const TARGETS = ['*', 'openai-chat:gpt-5', 'bedrock:claude-sonnet-4-6'].map((target) => `--target=${target}`);

const scratch = mkdtempSync(join(tmpdir(), 'wirecheck-build-'));
const sampleLog = join(scratch, 'sample.jsonl');
const commands = [
  ['simulate', 'fixtures/mixed-corpus.scenario.json', ...TARGETS, '--emit', sampleLog],
  ['simulate', 'fixtures/lazy-advertisement.scenario.json'],
  ['check', 'fixtures', sampleLog],
];

const script = new Script(readFileSync(BUNDLE, 'latin1'), { filename: BUNDLE });
const start = script.runInThisContext();

// V8 takes bytecode only under the flags that it was written with, and the launcher starts with none.
v8.setFlagsFromString = () => {};

// The commands share this process, and each starts when the one before has nothing left to do.
process.exit = () => {};
process.on('beforeExit', () => {
  const command = commands.shift();
  if (command) {
    process.argv = [process.execPath, BUNDLE, ...command];
    setImmediate(start, createRequire(import.meta.url));
  } else {
    writeFileSync(`${BUNDLE}.cache`, script.createCachedData());
    rmSync(scratch, { recursive: true });
    process.exitCode = 0;
  }
});
