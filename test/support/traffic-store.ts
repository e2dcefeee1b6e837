import type { RequestStream } from '../../src/check/request-stream';
import { RunChecker } from '../../src/check/run-checker';
import type { PieceStore } from '../../src/wire/pieces';
import type { Request } from './traffic';

/** Checks requests with a store of the test's choosing. */
export function runWith(store: PieceStore, requests: Request[], stream?: RequestStream) {
  const checker = new RunChecker({ source: 'log', store, stream });
  for (const { url, body } of requests) checker.add({ url, body: Buffer.from(JSON.stringify(body)) });
  return checker.finish();
}
