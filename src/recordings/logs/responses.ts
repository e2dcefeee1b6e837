// Responses and token counts, out of the wrappers that recorders put them in.
import { summedUsage, usageOf } from '../../formats/shared/usage';
import { tryParseJson } from '../../json/parse';
import { asArray, asObject, asString, isObject, type MaybeJson, valueAt } from '../../json/value';
import type { Capture } from '../../wire/capture';
import type { Usage } from '../../wire/prompt';
import { unpackResponse } from '../gzip';

/** HAR content. Polly writes base64 as a JSON array of chunks. */
export function harBytes(text: string, encoding: MaybeJson): Buffer {
  if (encoding !== 'base64') return Buffer.from(text);
  const chunks = text.startsWith('[') ? [tryParseJson(text)].flat() : [text];
  return unpackResponse(Buffer.concat(chunks.map((chunk) => Buffer.from(asString(chunk) ?? '', 'base64'))));
}

export function responseOf(written: MaybeJson): Capture['response'] {
  // nock keeps a compressed response as chunks of hex.
  if (Array.isArray(written) && /^[\da-f]+$/.test(asString(written[0]) ?? ''))
    return () => unpackResponse(Buffer.from(written.join(''), 'hex'));
  if (!isObject(written)) return written;
  const { text, encoding } = asObject(written.content);
  if (typeof text === 'string') return () => harBytes(text, encoding);
  // Braintrust's recorder, then claude-trace, WireMock and Bedrock.
  const { kind, value, chunks } = asObject(written.body);
  if (kind) return value ?? asArray(chunks).join('\n\n');
  return written.body_raw ?? written.jsonBody ?? written.outputBodyJson ?? written;
}

/** Token counts in the words of any provider or tracer. The names of the cached part tell whether the input has it. */
export function usageIn(logged: MaybeJson): Usage | undefined {
  const usage = typeof logged === 'string' ? tryParseJson(logged) : logged;
  if (!isObject(usage)) return undefined;
  const count = (...paths: string[]): number | undefined => {
    for (const path of paths) {
      const found = path.includes('.') ? valueAt(usage, ...path.split('.')) : usage[path];
      // BigQuery exports integers as strings.
      if (found != null) return /^\d+$/.test(`${found}`) ? Number(found) : undefined;
    }
    return undefined;
  };
  const readApart = count('cache_read_input_tokens', 'input_cached_tokens', 'input_cache_read', 'cacheReadInputTokens');
  const written = count('cache_creation_input_tokens', 'input_cache_creation', 'cacheWriteInputTokens');
  const whole = count('prompt_tokens', 'promptTokens', 'promptTokenCount');
  const input = count('input_tokens', 'inputTokens', 'input');
  if (whole === undefined && readApart !== undefined) return summedUsage(input, readApart, written);
  const read = count(
    'prompt_tokens_details.cached_tokens',
    'input_tokens_details.cached_tokens',
    'input_token_details.cache_read',
    'cachedInputTokens',
    'cachedContentTokenCount',
  );
  return usageOf(whole ?? input, read ?? readApart, written ?? count('input_token_details.cache_creation'));
}
