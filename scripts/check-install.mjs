// Installs the package outside the checkout, in both ways that users get it, and runs the main job with each.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT_URL = new URL('..', import.meta.url);
const ROOT = fileURLToPath(ROOT_URL);
const FIXTURE = 'node_modules/wirecheck/fixtures/mixed-corpus.scenario.json';

/** Throws unless the command exits with 0. */
function run(cwd, command, ...args) {
  return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function checkInstall(project, specifier) {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', specifier);

  const report = JSON.parse(
    run(project, join(project, 'node_modules/.bin/wirecheck'), 'simulate', FIXTURE, '--format=json'),
  );
  const { search, tools } = report.runs.find(({ target }) => target === 'openai:gpt-5.6');
  assert.deepEqual([report.ok, search, tools[0].available.channel], [true, 'server', 'additional_tools']);

  const useLibrary = `
    require('wirecheck/scenario.schema.json');
    require('wirecheck').simulate('${FIXTURE}').then(({ ok }) => console.log(ok));`;
  assert.equal(run(project, process.execPath, '--eval', useLibrary), 'true\n');
  console.log(`Installed and ran ${specifier}`);
}

const scratch = mkdtempSync(join(tmpdir(), 'wirecheck-install-'));
try {
  run(ROOT, 'npm', 'pack', '--loglevel=error', '--pack-destination', scratch);
  const [tarball] = readdirSync(scratch);
  checkInstall(join(scratch, 'from-pack'), join(scratch, tarball));

  const commit = run(ROOT, 'git', 'rev-parse', 'HEAD').trim();
  checkInstall(join(scratch, 'from-git'), `git+${ROOT_URL.href.slice(0, -1)}#${commit}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
