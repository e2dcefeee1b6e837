import { asString, type MaybeJson } from '../json/value';

const UNIT_SECONDS: Record<string, number> = { m: 60, h: 3600 };

/** Seconds in a lifetime such as `5m` or `12h`. */
export function secondsOf(ttl: MaybeJson): number | undefined {
  if (ttl == null) return undefined;
  const [, count, unit = ''] = /^(\d+)([mh])$/.exec(asString(ttl) ?? '') ?? [];
  return count ? Number(count) * (UNIT_SECONDS[unit] as number) : undefined;
}
