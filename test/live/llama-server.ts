import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { blankModel } from './blank-model';

const HOW_TO_INSTALL =
  'Install llama.cpp, as with "micromamba create -p DIR -c conda-forge llama.cpp", and put llama-server on PATH or in LLAMA_SERVER.';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** With one slot and no other store, its cache is exactly the request before. */
export async function startLlamaServer() {
  const folder = mkdtempSync(join(tmpdir(), 'wirecheck-live-'));
  writeFileSync(join(folder, 'blank.gguf'), blankModel());
  const port = await freePort();
  const flags = `--model blank.gguf --host 127.0.0.1 --port ${port} --offline --jinja --parallel 1 --cache-ram 0 --threads 1`;
  const server = spawn(process.env.LLAMA_SERVER ?? 'llama-server', flags.split(' '), {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
    stdio: 'ignore',
  });
  function stop() {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
  const url = `http://127.0.0.1:${port}`;
  try {
    await once(server, 'spawn');
    await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), { timeout: 30_000 });
  } catch (cause) {
    stop();
    throw new Error(`llama-server did not start. ${HOW_TO_INSTALL}`, { cause });
  }
  return { url, stop };
}
