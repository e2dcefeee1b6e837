#!/usr/bin/env node
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/../dist/cli.js`;
if (existsSync(filename)) {
  // The build's bytecode saves compiling on every start. Another version of V8 ignores it and compiles the source.
  const command = ['simulate', 'check', 'run'].includes(process.argv[2]) ? process.argv[2] : 'other';
  const cachedData = readFileSync(`${filename}.${command}.cache`);
  new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require);
} else {
  console.error('wirecheck is not built. Run "npm install" in its folder, without --ignore-scripts.');
  process.exitCode = 2;
}
