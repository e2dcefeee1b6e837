#!/usr/bin/env node
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/../dist/cli.js`;
const bytecode = `${filename}.cache`;

if (existsSync(filename)) {
  // The build's bytecode saves compiling on every start. If it is missing, or from another V8, the source is compiled.
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require);
} else {
  console.error('wirecheck is not built. Run "npm install" in its folder, without --ignore-scripts.');
  process.exitCode = 2;
}
