// What the scripted provider and the relays of `record` share: both listen on loopback alone.
import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { InputError } from '../../support/input-error';

const HOST = '127.0.0.1';

/** Stands for the address in an agent's command. */
export const URL_PLACEHOLDER = '{url}';

/** The answer to a WebSocket. Clients fall back to HTTP on this status. */
export const UPGRADE_REQUIRED = 426;

/** Returns the server's URL. Port 0 is any free one. */
export async function listenOnLoopback(server: Server, port = 0): Promise<string> {
  await once(server.listen(port, HOST), 'listening').catch(({ message }: Error) => {
    throw new InputError(`Cannot listen on ${HOST}: ${message}`);
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}
