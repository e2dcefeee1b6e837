#!/usr/bin/env node
const { existsSync } = require('node:fs');

const bundle = `${__dirname}/../dist/cli.js`;
if (existsSync(bundle)) {
  require(bundle);
} else {
  console.error('wirecheck is not built. Run "npm install" in its folder, without --ignore-scripts.');
  process.exitCode = 2;
}
