// Reads a target's name: `provider:model`, or a model with its format and address.
import { isNearMiss } from '../support/near-miss';
import { listed, suggest } from '../support/text';
import { hostAt, PROVIDERS, type Service, serviceNamed, serviceOf } from '.';
import type { FormatName } from './format-names';
import { HOSTS } from './hosts';
import { factsOf } from './models';

export interface ServiceName {
  model: string;
  format?: FormatName;
  base_url?: string;
}

/** A provider's name, however it was capitalised. */
export function providerNamed(written: string): string | undefined {
  const name = written.trim().toLowerCase();
  return PROVIDERS.includes(name) ? name : undefined;
}

/** The provider that a name is a slip for, or whose models it names: `gemini` is `google`. */
export function intendedProvider(written: string): string | undefined {
  if (providerNamed(written)) return undefined;
  const vendor = HOSTS.find(({ homeFor }) => homeFor?.family === written.toLowerCase());
  return vendor?.name ?? PROVIDERS.find((name) => isNearMiss(written, name));
}

export function unknownProvider(written: string): string {
  return `Unknown provider "${written}". ${suggest(written, PROVIDERS)}`;
}

/** A self-hosted model's own name may hold a colon, as `qwen3:32b` and `mistral:7b` do. */
function splitName({ model: written, format, base_url }: ServiceName): { provider?: string; model: string } {
  const [prefix = '', ...rest] = written.split(':');
  const provider = rest.length ? providerNamed(prefix) : undefined;
  const model = rest.join(':').trim();
  if (!base_url) return { provider, model };
  const prefixIsModel =
    format && hostAt(base_url).name !== provider && factsOf(prefix).family && !factsOf(model).family;
  return provider && !prefixIsModel ? { provider, model } : { model: written.trim() };
}

export function findService(name: ServiceName, fail: (reason: string) => Error): Service {
  const { format, base_url } = name;
  const { provider, model } = splitName(name);
  if (!model)
    throw fail(
      `"${name.model}" is not a target. Write provider:model, such as openai:gpt-5.6, or add "format" and "base_url".`,
    );
  // The second pattern is slow to compile, and few names get that far.
  if (/[^!-~]/.test(model) && /[\s\p{C}]/u.test(model))
    throw fail(`The model ${JSON.stringify(model)} holds a space or an unprintable character.`);
  if (provider) {
    const service = serviceNamed(provider, model, format);
    if (service) return service;
    const formats = Object.keys(serviceNamed(provider, model)?.host.routes ?? {});
    throw fail(`${provider} is not known to take the format "${format}". It takes ${listed(formats)}.`);
  }
  if (!base_url) throw fail(unknownProvider(name.model.split(':')[0] as string));
  if (!format) throw fail(`Say which "format" ${model} takes at its "base_url", such as "chat".`);
  return serviceOf(hostAt(base_url), format, model);
}
