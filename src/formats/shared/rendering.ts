// Steps that every format's renderer takes.

import { isObject, type JsonObject, valueAt } from '../../json/value';
import type { Definition, PlannedRequest } from '../../resolver/conversation';
import type { Path, Provider } from '../../scenario/scenario';
import { InputError } from '../../support/input-error';
import { suggest } from '../../support/text';

const RESPONSES_TOOLS = {
  web_search: { type: 'web_search' },
  code_execution: { type: 'code_interpreter', container: { type: 'auto' } },
};

/** From the request types of each provider's SDK, and for Kimi from @ai-sdk/moonshotai. */
const NATIVE_TOOLS: Partial<Record<Provider, Record<string, JsonObject>>> = {
  openai: RESPONSES_TOOLS,
  azure: RESPONSES_TOOLS,
  'openai-compatible': RESPONSES_TOOLS,
  moonshot: { web_search: { type: 'builtin_function', function: { name: '$web_search' } } },
  anthropic: {
    web_search: { type: 'web_search_20250305', name: 'web_search' },
    code_execution: { type: 'code_execution_20250825', name: 'code_execution' },
  },
  google: { web_search: { googleSearch: {} }, code_execution: { codeExecution: {} } },
};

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
  const { provider } = request.resolution.target;
  const entry = native?.[provider] ?? valueAt(NATIVE_TOOLS[provider], name);
  if (isObject(entry)) return entry;
  const known = Object.keys(NATIVE_TOOLS[provider] ?? {});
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

export function nonEmpty<T>(list: T[]): T[] | undefined {
  return list.length ? list : undefined;
}
