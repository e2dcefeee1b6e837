import type { Scenario } from '../scenario/scenario';
import { hideCredentials, withoutCredentials } from '../wire/credentials';
import { type JsonObject, stringify } from '../wire/json';

/** Settings and native tools reach the body as written, so they are where a scenario can put a credential. */
function verbatimParts({ targets, tools, capabilities, steps }: Scenario): JsonObject[] {
  const changes = steps.flatMap((step) => (step.kind === 'update' ? step : step.kind === 'switch' ? step.target : []));
  return [
    ...[...targets, ...capabilities, ...changes].map(({ settings }) => settings),
    ...[...tools, ...capabilities.flatMap((it) => it.tools)].flatMap(({ native }) => native ?? []),
  ];
}

/** Makes a scenario's bodies fit to be written out. Most scenarios hold no credential, and no body is searched then. */
export function credentialFilter(scenario: Scenario): (body: Buffer) => Buffer {
  const parts = verbatimParts(scenario);
  return stringify(hideCredentials(parts)) === stringify(parts) ? (body) => body : withoutCredentials;
}
