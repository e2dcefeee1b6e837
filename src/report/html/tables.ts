import type { RequestRow, Run } from '../../check/report';
import { counted, formatNumber } from '../../support/text';
import { type Content, type Markup, markup } from '../markup';
import { requestColumns } from '../request-columns';

export interface TableColumn {
  /** A heading, then a cell for each row. */
  cells: Content[];
  isFigure?: boolean;
}

/** The first column names the rows. A wide table scrolls by itself, and the keyboard can scroll it. */
export function table(label: string, columns: TableColumn[]): Markup {
  const cell = ({ cells, isFigure }: TableColumn, row: number, column: number): Markup => {
    const align = isFigure && markup` class="figure"`;
    if (row && column) return markup`<td${align}>${cells[row]}</td>`;
    return markup`<th scope="${row ? 'row' : 'col'}"${align}>${cells[row]}</th>`;
  };
  const [heading, ...rows] = (columns[0]?.cells ?? []).map(
    (_, row) => markup`<tr>${columns.map((it, column) => cell(it, row, column))}</tr>\n`,
  );
  return markup`<div class="scroll" tabindex="0" role="group" aria-label="${label}"><table>
<thead>${heading}</thead><tbody>${rows}</tbody></table></div>`;
}

/** The numbers behind the bars, for the keyboard and for screen readers. */
export function requestTable({ requests }: Run, most: number): Markup {
  const isFaulty = ({ prefix, avoidable }: RequestRow): boolean => prefix === 'breaks' || avoidable !== undefined;
  const candidates = [...requests.filter(isFaulty).slice(0, most), ...requests.slice(0, most)];
  const kept = [...new Set(candidates)].slice(0, most).sort((a, b) => a.request - b.request);
  const title =
    kept.length < requests.length
      ? `${formatNumber(kept.length)} of ${counted(requests.length, 'request')} as a table, chosen to include the breaks`
      : 'Requests as a table';
  return markup`<details class="requests"><summary>${title}</summary>
${table('Requests', requestColumns(kept))}</details>`;
}
