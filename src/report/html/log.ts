// A log as a whole: its totals, its agents, and where the money went over time.
import type { RequestRow, Run } from '../../check/report';
import { groupBy, sumOf } from '../../support/collections';
import { counted, formatNumber } from '../../support/text';
import { agentColumns, describeOtherAgents } from '../log-facts';
import { type Content, type Markup, markup } from '../markup';
import {
  avoidableTokensIn,
  billOf,
  describeBasis,
  describeUsageCheck,
  formatShare,
  readsAreUpperBound,
  shortDollars,
} from '../money';
import { agentsOf } from '../sections';
import { type Periods, periodsOf } from './periods';
import { table } from './tables';
import { axis } from './timeline';
import { describeParts, legend, partsOfAll, piece, sizeOf, stack } from './tokens';

const MOST_AGENTS = 30;
const MOST_CAUSES = 8;
const MOST_TICKS = 5;
const FEWEST_DOLLARS = 0.1;

function tile(label: string, figure: string, note: string, classes = ''): Markup {
  return markup`<div class="panel tile ${classes}"><p class="aside">${label}</p><p class="big">${figure}</p><p class="aside">${note}</p></div>`;
}

export function totals(runs: Run[]): Content {
  const bill = billOf(runs);
  const { input, read, usd, avoidable_usd } = bill;
  if (!input) return undefined;
  const lost = avoidableTokensIn(runs);
  const tokens = (count: number): string => counted(count, 'token');
  const basis = describeBasis(bill);
  const usage = describeUsageCheck(runs);
  const cachedLabel = readsAreUpperBound(runs) ? 'From cache, at most' : 'From cache';
  const avoidableNote = usd === null ? 'tokens' : tokens(lost);
  return markup`<div class="tiles">
${usd === null ? tile('Input', formatNumber(input), `tokens, ${basis}`) : tile('Input', shortDollars(usd), `${tokens(input)}, ${basis}`)}
${tile(cachedLabel, formatShare(read, input), usage ?? tokens(read))}
${tile('Avoidable', shortDollars(avoidable_usd) || formatNumber(lost), avoidableNote, lost || avoidable_usd ? 'error' : '')}
</div>\n`;
}

export function agentTable(runs: Run[]): Content {
  const all = agentsOf(runs);
  if (all.length < 2) return undefined;
  const [numbers, models, tools, ...figures] = agentColumns(all.slice(0, MOST_AGENTS));
  // In one cell, so that the money is in view on a phone.
  const names = numbers.map((number, row) =>
    row
      ? markup`<span class="agent"><strong>${number}</strong><span>${models[row]}</span><span class="aside">${tools[row]}</span></span>`
      : number,
  );
  const columns = [{ cells: names }, ...figures.toReversed().map((cells) => ({ cells, isFigure: true }))];
  const others = describeOtherAgents(all.slice(MOST_AGENTS));
  return markup`<h3>Agents</h3><div class="panel">${table('Agents', columns)}</div>
${others && markup`<p class="aside">Not listed: ${others}.</p>`}`;
}

/** What one cause lost for one agent, in each period. */
interface Loss {
  title: string;
  note: string;
  amounts: number[];
  total: number;
}

/** The largest first. Past a few, the rest share a row. */
function lossesOf({ rows }: Periods, amountOf: (row: RequestRow) => number): Loss[] {
  const lossy = rows.flatMap((own, period) => own.filter(amountOf).map((row) => ({ row, period })));
  const totalOf = (own: typeof lossy): number => sumOf(own, ({ row }) => amountOf(row));
  const lossOf = (own: typeof lossy, title: string, note: string): Loss => {
    const amounts = rows.map(() => 0);
    for (const { row, period } of own) amounts[period] = (amounts[period] ?? 0) + amountOf(row);
    return { title, note, amounts, total: totalOf(own) };
  };
  const causes = [
    ...groupBy(lossy, ({ row }) => `${row.agent} ${row.avoidable?.rule} ${row.avoidable?.cause}`).values(),
  ]
    .map((own) => ({ own, total: totalOf(own) }))
    .sort((a, b) => b.total - a.total);
  const rest = causes.length > MOST_CAUSES ? causes.splice(MOST_CAUSES - 1) : [];
  const losses = causes.map(({ own }) => {
    const { agent, avoidable: { rule = '', cause = rule } = {} } = own[0].row;
    return lossOf(own, cause, `agent ${agent} · ${rule}`);
  });
  const others = rest.flatMap(({ own }) => own);
  return rest.length
    ? [...losses, lossOf(others, 'all the rest', `${formatNumber(rest.length)} smaller ones`)]
    : losses;
}

/** A row for each agent and cause, all on one scale. */
function lossRows(periods: Periods): Content {
  const lost = periods.rows.flatMap((own) => own.flatMap(({ avoidable }) => avoidable ?? []));
  // Tokens say more than a column of sums under a cent.
  const isPriced = lost.every(({ usd }) => usd !== undefined) && sumOf(lost, ({ usd }) => usd) >= FEWEST_DOLLARS;
  const losses = lossesOf(periods, ({ avoidable }) => (isPriced ? avoidable?.usd : avoidable?.tokens) ?? 0);
  if (!losses.length) return undefined;
  const format = (amount: number): string => (isPriced ? shortDollars(amount) : counted(amount, 'token'));
  const largest = Math.max(...losses.flatMap(({ amounts }) => amounts));
  const row = ({ title, note, amounts, total }: Loss): Markup => {
    const bars = amounts.map((amount, period) =>
      amount
        ? markup`<span class="bar" role="img" title="${periods.startOf(period)}: ${format(amount)}">${piece('avoidable', amount, largest)}</span>`
        : markup`<span class="bar"></span>`,
    );
    return markup`<div class="name">${title}<p class="aside">${note}</p></div>
<div class="bars low">${bars}</div><div class="note">${format(total)}</div>\n`;
  };
  return markup`<p class="divider">Avoidable, by agent and cause <span class="aside">up to ${format(largest)} in ${periods.length}</span></p>
${losses.map(row)}`;
}

export function overTime(runs: Run[]): Content {
  const requests = runs.flatMap((run) => run.requests);
  if (!requests.length) return undefined;
  const periods = periodsOf(requests);
  const parts = periods.rows.map(partsOfAll);
  const largest = Math.max(1, ...parts.map(sizeOf));
  const bars = parts.map(
    (own, period) =>
      markup`<span class="bar" role="img" title="${periods.startOf(period)}: ${describeParts(own)}">${stack(own, largest)}</span>`,
  );
  const ticks = axis(bars.length, periods.startOf, Math.ceil(bars.length / MOST_TICKS));
  return markup`<h3>Over time</h3><div class="panel padded"><div class="timeline dense" style="--bars:${bars.length}">
<div class="scale"><p>Input tokens</p><p class="aside">Up to ${formatNumber(largest)} in ${periods.length}</p></div>
<div class="bars">${bars}</div><div class="key">${legend()}</div>
<div class="caption aside">${periods.caption}</div>${ticks}<div class="caption"></div>
${lossRows(periods)}</div></div>\n`;
}
