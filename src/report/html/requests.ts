// The numbers behind the bars, for the keyboard and for screen readers.
import type { RequestRow, Run } from '../../check/report';
import { counted, formatNumber } from '../../support/text';
import { type Markup, markup } from '../markup';

const MOST_ROWS = 2000;
const HEADINGS = ['request', 'prefix', 'bytes', 'reused', 'lost', 'new', 'model', 'ignored'];

export function newBytes({ bytes, reused_bytes, lost_bytes }: RequestRow): number {
  return Math.max(0, bytes - reused_bytes - lost_bytes);
}

export function describePrefix({ prefix, against }: RequestRow): string {
  return against === null ? prefix : `${prefix} #${against}`;
}

function tableRow(row: RequestRow): Markup {
  const sizes = [row.bytes, row.reused_bytes, row.lost_bytes, newBytes(row)].map(formatNumber);
  const cells = [describePrefix(row), ...sizes, row.model, row.ignored.join(', ')];
  return markup`<tr><th scope="row">${row.request}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
}

export function requestTable({ requests }: Run): Markup {
  const breaks = requests.filter(({ prefix }) => prefix === 'breaks');
  const kept = new Set([...new Set([...breaks, ...requests])].slice(0, MOST_ROWS));
  const title =
    kept.size < requests.length
      ? `${formatNumber(kept.size)} of ${counted(requests.length, 'request')} as a table, chosen to include the breaks`
      : 'Requests as a table';
  return markup`<details class="requests"><summary>${title}</summary>
<div class="scroll" tabindex="0" role="group" aria-label="Requests"><table>
<thead><tr>${HEADINGS.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${requests.filter((row) => kept.has(row)).map(tableRow)}</tbody></table></div></details>`;
}
