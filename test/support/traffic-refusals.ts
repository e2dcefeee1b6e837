import { expect, test } from 'vitest';
import { checkEntries, type Request } from './traffic';

/** A title, the findings as `error cause /pointer`, the refused request or conversation, and its mended twin. */
export type Refusal = [
  title: string,
  findings: string | string[],
  refused: Request | Request[],
  mended: Request | Request[],
];

export async function refusalsOf(entries: Request | Request[]) {
  const { runs } = await checkEntries([entries].flat());
  return runs
    .flatMap(({ findings }) => findings)
    .filter(({ rule }) => rule === 'invalid-request')
    .map(({ severity, cause, pointer }) => `${severity} ${cause} ${pointer}`);
}

export function testRefusals(table: Refusal[]) {
  test.each(table)('%s', async (_, findings, refused, mended) => {
    expect({ refused: await refusalsOf(refused), mended: await refusalsOf(mended) }).toEqual({
      refused: [findings].flat(),
      mended: [],
    });
  });
}

export const sentTo = (url: string, request: Request): Request => ({ ...request, url });
export const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));

/** An object schema that strict mode takes. */
export function closed(properties: Record<string, unknown>, more: Record<string, unknown> = {}) {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false, ...more };
}

export const propertiesOf = (count: number, schema: unknown = { type: 'string' }) =>
  Object.fromEntries(many(count, (i) => [`p${i}`, schema]));
