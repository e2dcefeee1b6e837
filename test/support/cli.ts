import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');
export const LAUNCHER = join(ROOT, 'bin/wirecheck.js');

interface CliOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string | Buffer;
}

/** Runs the built command line in a bare environment. */
export function wirecheck(args: string[], { cwd = ROOT, env, input }: CliOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCHER, ...args], {
    cwd,
    input,
    env: { PATH: process.env.PATH, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}

/** A folder with these files, removed after the test. Objects are written as JSON. */
export function folderWith(files: Record<string, string | Buffer | object> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'wirecheck-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isText ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}
