#!/usr/bin/env node
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

// A plain `simulate` or `check` has a smaller bundle, which starts sooner. scripts/cli-bundles.mjs defines them.
const [command, ...args] = process.argv.slice(2);
const needsAll = (arg) => ['--format', '--report', '--snapshot', '--scenario'].some((option) => arg.startsWith(option));
const bundle = ['simulate', 'check'].includes(command) && !args.some(needsAll) ? command : 'all';
const filename = `${__dirname}/../dist/cli-${bundle}.js`;

if (existsSync(filename)) {
  // The build's bytecode saves compiling on every start. Another version of V8 ignores it and compiles the source.
  const cachedData = readFileSync(`${filename}.cache`);
  new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require);
} else {
  console.error('wirecheck is not built. Run "npm install" in its folder, without --ignore-scripts.');
  process.exitCode = 2;
}
