import { remembering } from '../../support/remember';
import { claude } from './claude';
import { type Family, type ModelFacts, UNKNOWN_MODEL } from './facts';
import { gemini } from './gemini';
import { gpt } from './gpt';
import { OTHER_FAMILIES } from './others';

const FAMILIES: Family[] = [claude, gpt, gemini, ...OTHER_FAMILIES];

/** `4.10` as 410, so that versions compare as numbers and a newer model of a known family works. */
function versionOf(major = '0', minor = '0'): number {
  return Number(major) * 100 + Number(minor);
}

function factsIn({ name, rows }: Family, id: string, parts: Record<string, string | undefined>): ModelFacts {
  const version = versionOf(parts.major, parts.minor);
  const facts: ModelFacts = { ...UNKNOWN_MODEL, family: name };
  for (const row of rows) {
    const applies =
      (!row.line || row.line === parts.line?.toLowerCase()) &&
      (!row.since || version >= versionOf(...row.since.split('.'))) &&
      (!row.ids || row.ids.test(id));
    if (!applies) continue;
    const { line, since, ids, cache, ...stated } = row;
    Object.assign(facts, stated, cache && { cache: { ...facts.cache, ...cache } });
  }
  return facts;
}

/** Takes an id as any host spells it: `claude-opus-4-8`, `anthropic/claude-sonnet-4.6`, `us.amazon.nova-pro-v1:0`. */
export const factsOf: (id: string) => ModelFacts = remembering((id) => {
  for (const family of FAMILIES) {
    const found = family.ids.map((pattern) => pattern.exec(id)).find(Boolean);
    if (found) return factsIn(family, id, found.groups ?? {});
  }
  return UNKNOWN_MODEL;
});

/** A router takes `vendor/model`, and rewrites the request on its way to that vendor. */
export function isRouted(id: string): boolean {
  return /^(?!models\/)[\w.-]+\//.test(id);
}

export function withoutRelease(id: string): string {
  return id.replace(/[-@](20\d\d-?\d\d-?\d\d|latest)$/, '');
}

/** An id with no date is an alias, which may stand for any release of that model. */
export function mayBeOneModel(a: string, b: string): boolean {
  const isAlias = (id: string): boolean => !/\d{4}-?\d\d-?\d\d$/.test(id);
  return a === b || (withoutRelease(a) === withoutRelease(b) && (isAlias(a) || isAlias(b)));
}
