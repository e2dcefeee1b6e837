// Steps that every format's renderer takes.

import { isObject, type JsonObject, valueAt } from '../../json/value';
import type { Definition, PlannedRequest } from '../../resolver/conversation';
import type { Attachment, Path } from '../../scenario/scenario';
import { InputError } from '../../support/input-error';
import { suggest } from '../../support/text';

/** A fault that shows only on rendering. The caller knows the scenario, and so the line that `path` leads to. */
export class RenderError extends InputError {
  constructor(
    reason: string,
    readonly path: Path | undefined,
  ) {
    super(reason);
  }
}

export function nativeEntry({ name, native, path }: Definition, request: PlannedRequest): JsonObject {
  const { provider, route } = request.resolution.target;
  const entry = native?.[provider] ?? valueAt(route.nativeTools, name);
  if (isObject(entry)) return entry;
  const known = Object.keys(route.nativeTools ?? {});
  throw new RenderError(
    `No native tool "${name}" is known for ${provider}. ${suggest(name, known)} ` +
      `You can give its entry as "definitions": {"${provider}": {…}}, or null to leave it out there.`,
    path,
  );
}

/** Stands in for what a provider signs. Base64, since SDKs decode some signatures. */
export function signatureFor(id: string): string {
  return Buffer.from(`wirecheck-signature-${id}`).toString('base64');
}

/** What Gemini wants on the first call of a turn, if anything. A model of no known family may want it. */
export function thoughtSignature(callId: string, foreign: boolean, { resolution }: PlannedRequest): string | undefined {
  const { family, signedCalls } = resolution.target.facts;
  if (family && signedCalls === 'no') return undefined;
  // Google's own value for a call that Gemini did not make.
  return foreign ? 'skip_thought_signature_validator' : signatureFor(callId);
}

export function isImage({ mediaType }: Attachment): boolean {
  return mediaType.startsWith('image/');
}

export function dataUrl({ mediaType, base64 }: Attachment): string {
  return `data:${mediaType};base64,${base64}`;
}

export function nonEmpty<T>(list: T[]): T[] | undefined {
  return list.length ? list : undefined;
}
