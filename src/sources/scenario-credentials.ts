import { type Json, stringify } from '../json/value';
import type { Scenario } from '../scenario/scenario';
import { hideCredentials, withoutCredentials } from '../wire/credentials';

/** Settings and native tools reach the body as written, so they are where a scenario can put a credential. */
function verbatimParts({ targets, tools, capabilities, steps }: Scenario): Json[] {
  const updates = steps.filter((step) => step.kind === 'update');
  const switches = steps.filter((step) => step.kind === 'switch').map(({ target }) => target);
  return [
    ...[...targets, ...capabilities, ...updates, ...switches].map(({ settings }) => settings),
    ...[...tools, ...capabilities.flatMap((it) => it.tools)].map(({ native }) => native ?? null),
  ];
}

/** Makes a scenario's bodies fit to be written out. Most scenarios hold no credential, and no body is searched then. */
export function credentialFilter(scenario: Scenario): (body: Buffer) => Buffer {
  const parts = verbatimParts(scenario);
  return stringify(hideCredentials(parts)) === stringify(parts) ? (body) => body : withoutCredentials;
}
