// Cuts a log into equal periods, so that a chart of it has a bounded number of bars.
import type { RequestRow } from '../../check/report';
import { counted, formatNumber } from '../../support/text';

const MOST_PERIODS = 60;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const UNITS = [
  [DAY, 'day'],
  [HOUR, 'hour'],
  [MINUTE, 'minute'],
  [SECOND, 'second'],
] as const;
const ROUND_LENGTHS = [
  ...[1, 5, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

export interface Periods {
  /** The requests of each period. */
  rows: RequestRow[][];
  /** Such as `30 minutes`. */
  length: string;
  caption: string;
  startOf(period: number): string;
}

function byPosition(requests: RequestRow[]): Periods {
  const each = Math.ceil(requests.length / MOST_PERIODS);
  const starts = Array.from({ length: Math.ceil(requests.length / each) }, (_, period) => period * each);
  return {
    rows: starts.map((start) => requests.slice(start, start + each)),
    length: counted(each, 'request'),
    caption: 'Request',
    startOf: (period) => formatNumber(period * each + 1),
  };
}

/** By the clock if every request has a time, and otherwise by position. */
export function periodsOf(requests: RequestRow[]): Periods {
  const times = requests.map(({ time }) => time ?? Number.NaN);
  const first = times.reduce((earliest, time) => Math.min(earliest, time));
  const last = times.reduce((latest, time) => Math.max(latest, time));
  // Also false for a missing time, and for one that is no date.
  if (!(new Date(first) < new Date(last))) return byPosition(requests);
  const shortest = (last - first) / (MOST_PERIODS - 2);
  const length = ROUND_LENGTHS.find((round) => round >= shortest) ?? DAY * Math.ceil(shortest / DAY);
  const start = first - (first % Math.min(length, DAY));
  const periodAt = (time: number): number => Math.floor((time - start) / length);
  const rows = Array.from({ length: periodAt(last) + 1 }, (): RequestRow[] => []);
  for (const row of requests) rows[periodAt(row.time as number)]?.push(row);

  const iso = (time: number): string => new Date(time).toISOString();
  const [unit, noun] = UNITS.find(([size]) => size <= length) ?? UNITS[3];
  // Of `2027-01-04T16:07:24`, the part that tells the periods apart.
  const [from, to] = length >= DAY ? [0, 10] : length >= HOUR ? [5, 16] : length >= MINUTE ? [11, 16] : [11, 19];
  return {
    rows,
    length: counted(length / unit, noun),
    caption: `From ${iso(start).slice(0, 10)}, UTC`,
    startOf: (period) =>
      iso(start + period * length)
        .slice(from, to)
        .replace('T', ' '),
  };
}
