import { type Json, stringify } from '../json/value';
import { allTools } from '../scenario/references';
import type { Scenario } from '../scenario/scenario';
import { settingsBlocks } from '../scenario/settings';
import { hideCredentials, withoutCredentials } from '../wire/credentials';

/** Settings and native tools reach the body as written, so they are where a scenario can put a credential. */
function verbatimParts(scenario: Scenario): Json[] {
  return [
    ...settingsBlocks(scenario).map(([block]) => block),
    ...allTools(scenario).map(({ native }) => native ?? null),
  ];
}

/** Makes a scenario's bodies fit to be written out. Most scenarios hold no credential, and no body is searched then. */
export function credentialFilter(scenario: Scenario): (body: Buffer) => Buffer {
  const parts = verbatimParts(scenario);
  return stringify(hideCredentials(parts)) === stringify(parts) ? (body) => body : withoutCredentials;
}
