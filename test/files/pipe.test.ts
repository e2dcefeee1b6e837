import { expect, test } from 'vitest';
import { Pipe } from '../../src/files/pipe';
import { sourceOfChunks } from '../../src/recordings/window';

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
