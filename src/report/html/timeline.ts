// A run on one axis: a bar for each request, and under the bars the rows of its tools.
import type { RequestRow, Run } from '../../check/report';
import { counted, formatNumber } from '../../support/text';
import { type Content, type Markup, markup } from '../markup';
import { describePrefix } from '../wording';
import { describeParts, legend, partsOf, sizeOf, stack } from './tokens';
import { toolRows } from './tool-rows';

const MOST_SPACED = 60;
const MOST_NUMBERED = 16;
const MOST_TICKS = 6;

/** Where requests must share a bar, it shows the one that lost most, so that no break is averaged away. */
function representatives(requests: RequestRow[], each: number): RequestRow[] {
  const isWorse = (row: RequestRow, than: RequestRow): boolean =>
    (partsOf(row).avoidable - partsOf(than).avoidable || row.lost_bytes - than.lost_bytes || row.bytes - than.bytes) >
    0;
  return Array.from({ length: Math.ceil(requests.length / each) }, (_, index) =>
    requests.slice(index * each, (index + 1) * each).reduce((worst, row) => (isWorse(row, worst) ? row : worst)),
  );
}

function bar(row: RequestRow, largest: number, link: string | undefined): Markup {
  const parts = partsOf(row);
  const label = `Request ${row.request}, ${describePrefix(row)}: ${describeParts(parts)}`;
  // A break under the model's minimum loses nothing, and must still be seen.
  const classes = row.prefix === 'breaks' ? 'bar broken' : 'bar';
  return link
    ? markup`<a class="${classes}" href="#${link}" title="${label}">${stack(parts, largest)}</a>`
    : markup`<span class="${classes}" role="img" title="${label}">${stack(parts, largest)}</span>`;
}

/** `labelAt` names the bar at an index. Among many bars, only a few are named. */
export function axis(bars: number, labelAt: (index: number) => string, stride: number): Markup {
  const ticks = Array.from({ length: Math.ceil(bars / stride) }, (_, tick) => {
    const width = Math.min(stride, bars - tick * stride);
    return markup`<span style="flex:${width}">${width * 1.5 >= stride && labelAt(tick * stride)}</span>`;
  });
  return markup`<div class="axis${stride > 1 && ' sparse'}">${ticks}</div>`;
}

/** `links` holds the id of the finding that a request's bar leads to. */
export function timeline(run: Run, links: Map<number | null, string> | undefined, mostBars: number): Content {
  const { requests } = run;
  if (!requests.length) return undefined;
  const each = Math.ceil(requests.length / mostBars);
  const bars = representatives(requests, each);
  const largest = Math.max(1, ...bars.map((row) => sizeOf(partsOf(row))));
  const unit = requests[0]?.tokens ? 'Input tokens' : 'Bytes sent';
  const sharing = each > 1 && markup`<p class="aside">Each bar is the worst of ${counted(each, 'request')}</p>`;
  const stride = bars.length <= MOST_NUMBERED ? 1 : 5 * Math.ceil(bars.length / MOST_TICKS / 5);
  const numberAt = (index: number): string => formatNumber(requests[index * each]?.request ?? 0);
  return markup`<div class="timeline${stride > 1 && ' dense'}${bars.length > MOST_SPACED && ' packed'}" style="--bars:${bars.length}">
<div class="scale"><p>${unit}</p><p class="aside">Up to ${formatNumber(largest)} a request</p>${sharing}</div>
<div class="bars">${bars.map((row) => bar(row, largest, links?.get(row.request)))}</div>
<div class="key">${legend()}</div>
<div class="caption aside">Request</div>${axis(bars.length, numberAt, stride)}<div class="caption aside">${run.tools.length > 0 && 'First appears'}</div>
${toolRows(run)}</div>`;
}
