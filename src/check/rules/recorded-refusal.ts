// What a recorded response says of a request's validity. It outranks every rule that is judged from the body.

import type { RefusalCause } from '../../formats/shared/refusal-causes';
import { asArray, isObject, type MaybeJson, objectOf } from '../../json/value';
import { hostNameIn } from '../../providers';
import { type Body, memberValue } from '../../wire/body';
import { hideCredentials, safeUrl } from '../../wire/credentials';
import { HIDDEN, hidePossibleSecrets } from '../../wire/secret-signs';
import type { Draft } from './finding';

const EXCERPT_LENGTH = 400;
const SHORTEST_CREDENTIAL = 6;
const URLS = /\bhttps?:\/\/[^\s"']+/g;

function stringsIn(value: MaybeJson): string[] {
  if (typeof value === 'string') return [value];
  return (isObject(value) ? Object.values(value) : asArray(value)).flatMap(stringsIn);
}

/** The strings of a body that no output shows. */
function credentialsIn(body: Body): string[] {
  const whole = objectOf(body.keys.map((key) => [key, memberValue(body, key)]));
  const shown = new Set(stringsIn(hideCredentials(whole)));
  return stringsIn(whole).filter((text) => !shown.has(text) && text.length >= SHORTEST_CREDENTIAL);
}

function excerptOf(words: string, body: Body): string {
  let safe = words;
  for (const credential of credentialsIn(body)) safe = safe.replaceAll(credential, HIDDEN);
  // Twice the length is read, so that a key across the cut is still seen whole.
  safe = hidePossibleSecrets(safe.slice(0, 2 * EXCERPT_LENGTH).replace(URLS, (url) => hostNameIn(safeUrl(url))));
  return safe.length > EXCERPT_LENGTH ? `${safe.slice(0, EXCERPT_LENGTH)}…` : safe;
}

/** The provider's words go on the first error that says why, or on a finding of their own. */
export function withRefusal(
  drafts: Draft<RefusalCause>[],
  words: string | undefined,
  body: Body,
): Draft<RefusalCause>[] {
  const after = words ? excerptOf(words, body) : undefined;
  const explanation = drafts.find(({ severity }) => severity === 'error');
  if (explanation) return drafts.map((draft) => (draft === explanation ? { ...draft, after } : draft));
  const refusal: Draft<RefusalCause> = {
    cause: 'provider-refused',
    subject: 'request',
    severity: 'error',
    pointer: '',
    message: 'The recorded response refused this request as invalid.',
    after,
    fix: "Mend what the provider's response names.",
    foldsFor: 'conversation',
    // Positions and ids move as a conversation carries the fault along.
    identity: after?.replace(/\w+/g, (word) => (/\d/.test(word) ? '' : word)),
  };
  return [...drafts, refusal];
}

/** A mock server accepts anything, so a rule that is certain still warns. */
export function despiteAcceptance(drafts: Draft<RefusalCause>[]): Draft<RefusalCause>[] {
  return drafts
    .filter(({ severity }) => severity === 'error')
    .map((draft) => ({
      ...draft,
      severity: 'warning',
      message: `${draft.message} The recorded response accepted it all the same.`,
    }));
}
