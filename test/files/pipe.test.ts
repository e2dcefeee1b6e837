import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { Pipe } from '../../src/files/pipe';
import { sourceOfChunks } from '../../src/recordings/window';
import { folderWith, LAUNCHER } from '../support/cli';
import { chat, jsonLines, LONG_TEXT, system, turns } from '../support/traffic';

const TEXT = 'abcdefghijklmnopqrstuvwxyz';

function pipeKeeping(inAll: number) {
  const source = sourceOfChunks(TEXT.match(/.{1,3}/g).map((it) => Buffer.from(it)));
  return new Pipe(() => ({ source, size: 0, close() {} }), { inMemory: 7, inAll });
}

async function read(pipe: Pipe, length: number) {
  const { source } = pipe.open();
  const buffer = Buffer.alloc(length);
  let filled = 0;
  for (let count = 1; count && filled < length; filled += count) count = await source(buffer, filled);
  return buffer.toString('utf8', 0, filled);
}

test('each reading starts over, across memory, the disk and what is still to come', async () => {
  const pipe = pipeKeeping(100);
  for (const length of [2, 7, 5, 11, 9, 100, 100]) expect(await read(pipe, length)).toBe(TEXT.slice(0, length));
  pipe.close();
});

test('past its limit it is read to the end, but only once', async () => {
  const pipe = pipeKeeping(12);
  expect([await read(pipe, 12), pipe.canStartOver]).toEqual([TEXT.slice(0, 12), true]);
  expect([await read(pipe, 100), pipe.canStartOver]).toEqual([TEXT, false]);
  pipe.close();
});

describe.each(['check', 'cost', 'diff'])('%s', (command) => {
  /** The log is larger than what a pipe holds. */
  function inShell(script: string) {
    const log = jsonLines([1, 3, 5].map((n) => chat.request([system(LONG_TEXT), ...turns(...'abcde'.slice(0, n))])));
    const env = { PATH: process.env.PATH, NODE: process.execPath, LAUNCHER };
    const run = `exec "$NODE" "$LAUNCHER" ${command}`;
    const options = { cwd: folderWith({ log, other: log }), env, encoding: 'utf8', timeout: 20_000 } as const;
    return spawnSync('sh', ['-c', script.replace('RUN', () => run)], options);
  }

  test('reads named pipes that one program fills in turn', () => {
    expect(inShell('mkfifo a b; (cat log > a; cat log > b) >&- 2>&- & RUN a b')).toMatchObject({
      status: 0,
      stderr: '',
    });
  });

  test("reads a file that has no name left, as a shell's here-string has none", () => {
    expect(inShell('exec < log; rm log; RUN /dev/stdin other')).toMatchObject({ status: 0, stderr: '' });
  });
});
