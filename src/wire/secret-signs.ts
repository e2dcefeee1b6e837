// How a secret shows itself: by the name of its field, by its own shape, or as an odd step in a URL's path.

import { remembering } from '../support/remember';

export const HIDDEN = '[hidden]';

/** `awsAccessKeyId` and `AWS-Access-Key-Id` as `aws_access_key_id`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();

const SECRET_ANYWHERE =
  /secret|passw(or)?d|passphrase|credential|authori[sz]ation|authentication|cookie|connection_?string|(api|access|private|subscription)_?key|(access|refresh|session|_ad|api)_token|client_assertion|(^|_)(pwd|creds?|auth|o?auth_?config|oauth|bearer|jwt|dsn)(_|$)/;
/** Azure's `data_sources` keep their keys under `parameters`, which elsewhere is a schema. A query is as a URL's. */
const SECRET_AT_END =
  /(token|(^|_)(key|pass|salt|sas|pat|headers))s?(_?(v?\d+|value|string|str|b64|base64|prod|staging|dev|test))?$|^(data_sources|extra_query|default_query)$/;

/** The providers' own fields, and those of chat templates. */
const HARMLESS =
  /^((prompt_)?cache_key|idempotency_key|continuation_token|fallback_credit_token|(bos|eos|pad|unk|stop)_tokens?|skip_special_tokens)$/;

/** A field that may hold a secret. One that holds a number, as `max_tokens` does, is told apart by its value. */
export const isSecretName: (name: string) => boolean = remembering((name) => {
  const words = wordsOf(name);
  return (SECRET_ANYWHERE.test(words) || SECRET_AT_END.test(words)) && !HARMLESS.test(words);
});

/** A count of tokens is no secret, and a password of digits is. */
export const isCountName = (name: string): boolean => /tokens?$/i.test(name);

/** How the keys of the large providers and code hosts start, before a `-` or `_`. */
const KEY_PREFIX = 'sk|xai|gsk|hf|gh[pousr]|github_pat|glpat|xox[abprs]';

/** Such a key, a cloud's key or token, a bearer token, a JSON web token, and a private key. */
const SECRET_SHAPES = new RegExp(
  String.raw`(?<![\w+/-])(?:(?:${KEY_PREFIX})[-_](?=[\w-]{0,80}\d)[\w-]{16,}|AIza[\w-]{30,}|A[KS]IA[A-Z\d]{16}|ya29\.[\w.-]{20,}|Bearer [\w.~+/=-]{8,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*`,
  'g',
);

const PASSWORD_IN_URL = /(?<=:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g;

export const hideSecretShapes = (text: string): string =>
  text.replace(SECRET_SHAPES, HIDDEN).replace(PASSWORD_IN_URL, HIDDEN);

const POSSIBLE_SECRETS = [
  // A key that is cut short, or partly starred out.
  new RegExp(String.raw`\b(?:${KEY_PREFIX}|pk)[-_][\w*-]{8,}|\b(?:AIza|A[KS]IA)[\w-]{8,}`, 'g'),
  // The value of an Authorization header.
  /(?<=\b(?:bearer|basic) )[\w.~+/=-]{8,}/gi,
  // The value after a telling name, in any kind of quotes.
  /(?<=(?:key|token|secret|password|authorization|credentials?)\\?["']?\s?[:=]\s?\\?["']?)[^\s"'\\,&]+/gi,
  // Any long word with a digit.
  /(?=[\w+/=-]*\d)[\w+/=-]{32,}/g,
];

/** For text that may quote any part of a request. Whatever might be a key goes, at the cost of some long ids. */
export const hidePossibleSecrets = (text: string): string =>
  POSSIBLE_SECRETS.reduce((safe, secret) => safe.replace(secret, HIDDEN), hideSecretShapes(text));

/** A word, a name such as `AzureOpenAI`, a version such as `v1beta1` or `qwen3`, a date, or a few characters. */
const PLAIN_WORD =
  /^([a-z]{1,15}|[a-z]*([A-Z][a-z]{2,15}|AI|API)+|v\d[a-z]*\d?|[a-z]{1,15}\d{1,2}[a-z]?|\d{1,8}|.{0,4})$/;
/** What follows these names a model or a project, whatever it looks like. */
const NAMES_NEXT = /^(deployments|projects|locations|endpoints|publishers)$/;
const NAMES_REST = /^(models?|tunedModels)$/;
const PLACEHOLDER = /^(<.*>|%3C.*%3E|\$?\{.*\}|\[hidden\])$/i;

function isSecretStep(step: string, previous: string): boolean {
  if (!step || NAMES_NEXT.test(previous) || PLACEHOLDER.test(step)) return false;
  // As in `/key/abc`, `/key=abc` and `/sk-abc`.
  const isLabelled = /^(api[-_]?)?(key|token|secret)$/i.test(previous) || /^(sk|pk|key|token|secret)[-_]|=/i.test(step);
  const isJumbled = step.length >= 8 && /[A-Z]/.test(step) && /[a-z]/.test(step) && /[\d_]/.test(step);
  return isLabelled || isJumbled || !step.split(/[-_.:]/).every((word) => PLAIN_WORD.test(word));
}

/** Gateways and hosted MCP servers take their key as a step of the path. So a step must look plain to be shown. */
export function hideSecretSteps(path: string): string {
  const steps = path.split('/');
  const modelAt = steps.findIndex((step) => NAMES_REST.test(step));
  return steps
    .map((step, index) =>
      (modelAt < 0 || index < modelAt) && isSecretStep(step, steps[index - 1] ?? '') ? HIDDEN : step,
    )
    .join('/');
}
