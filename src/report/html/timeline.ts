// A run on one axis: a bar for each request, and under the bars a row for each tool.
import type { RequestRow, Run, ToolRow } from '../../check/report';
import { counted, formatNumber } from '../../support/text';
import { type Content, type Markup, markup } from '../markup';
import { describeAppearance } from '../wording';
import { capped } from './cards';
import { describePrefix, newBytes } from './requests';

/** More would be thinner than a few pixels. */
const MOST_BARS = 250;
const MOST_SPACED = 100;
const MOST_NUMBERED = 30;
const MOST_TOOLS = 60;

type State = ToolRow['states'][number]['state'];

/** Where requests must share a bar, it shows the one that lost most, so that no break is averaged away. */
function representatives(requests: RequestRow[], each: number): RequestRow[] {
  return Array.from({ length: Math.ceil(requests.length / each) }, (_, index) =>
    requests
      .slice(index * each, (index + 1) * each)
      .reduce((worst, row) => ((row.lost_bytes - worst.lost_bytes || row.bytes - worst.bytes) > 0 ? row : worst)),
  );
}

function bar(row: RequestRow, largest: number, link: string | undefined): Markup {
  const parts = Object.entries({ reused: row.reused_bytes, lost: row.lost_bytes, new: newBytes(row) });
  const sizes = parts.map(([name, bytes]) => `${formatNumber(bytes)} ${name}`).join(', ');
  const label = `Request ${row.request}, ${describePrefix(row)}. Bytes: ${sizes}`;
  const stack = parts.map(
    ([name, bytes]) =>
      bytes > 0 && markup`<i class="${name}" style="height:${((100 * bytes) / largest).toFixed(1)}%"></i>`,
  );
  return link
    ? markup`<a class="bar" href="#${link}" title="${label}">${stack}</a>`
    : markup`<span class="bar" role="img" title="${label}">${stack}</span>`;
}

function axis(bars: RequestRow[], each: number, requests: RequestRow[]): Markup {
  if (bars.length <= MOST_NUMBERED)
    return markup`<div class="axis">${bars.map(({ request }) => markup`<span>${request}</span>`)}</div>`;
  const stride = Math.ceil(bars.length / 100) * 10;
  const ticks = bars.map((_, index) => {
    const width = Math.min(stride, bars.length - index);
    const number = width * 2 >= stride && formatNumber(requests[index * each]?.request ?? 0);
    return index % stride === 0 && markup`<span style="flex:${width}">${number}</span>`;
  });
  return markup`<div class="axis sparse">${ticks}</div>`;
}

/** A cell for each stretch of requests in one state, so a row's size does not grow with the run. */
function toolRow(tool: ToolRow, requests: RequestRow[], columnOf: Map<number, number>): Markup {
  const changes: { column: number; state: State }[] = [
    { column: 0, state: 'absent' },
    ...tool.states.map(({ request, state }) => ({ column: columnOf.get(request) ?? 0, state })),
  ];
  const cells = changes.map(({ column, state }, index): Content => {
    const end = changes[index + 1]?.column ?? requests.length;
    if (end <= column) return undefined;
    const [from, to] = [requests[column]?.request, requests[end - 1]?.request];
    const label = `${state} in ${from === to ? `request ${from}` : `requests ${from} to ${to}`}`;
    return markup`<i class="${state}" style="flex:${end - column}" role="img" title="${label}"></i>`;
  });
  const gate = tool.capability !== null && markup` <span class="aside">${tool.capability}</span>`;
  return markup`<div class="name" title="${tool.name}"><code>${tool.name}</code>${gate}</div>
<div class="states">${cells}</div><div class="aside">${describeAppearance(tool)}</div>\n`;
}

function legend(names: string[]): Markup {
  return markup`<div class="legend">${names.map((name) => markup`<span><i class="${name}"></i>${name}</span>`)}</div>`;
}

function toolGrid({ tools, requests }: Run): Content {
  if (!tools.length) return undefined;
  const columnOf = new Map(requests.map(({ request }, column) => [request, column]));
  // Searchable tools that nothing ever found go last.
  const matters = ({ capability, available }: ToolRow): number => Number(capability !== null || available !== null);
  const ordered = tools.toSorted((a, b) => matters(b) - matters(a));
  const heldBack = tools.some(({ states }) => states.some(({ state }) => state === 'held-back'));
  return markup`${capped(ordered, MOST_TOOLS, (tool) => toolRow(tool, requests, columnOf))}
${legend(['absent', 'deferred', ...(heldBack ? ['held-back'] : []), 'callable'])}`;
}

/** `links` holds the id of the finding that a request's bar leads to. */
export function timeline(run: Run, links: Map<number | null, string>): Content {
  const { requests } = run;
  if (!requests.length) return undefined;
  const each = Math.ceil(requests.length / MOST_BARS);
  const bars = representatives(requests, each);
  const largest = bars.reduce((most, { bytes }) => Math.max(most, bytes), 1);
  const sharing = each > 1 && markup`<p class="aside">Each bar is the worst of ${counted(each, 'request')}.</p>`;
  return markup`<div class="scroll" tabindex="0" role="group" aria-label="Bytes and tools by request">
<div class="timeline${bars.length > MOST_NUMBERED && ' dense'}${bars.length > MOST_SPACED && ' packed'}" style="--bars:${bars.length}">
<div class="scale"><p>Bytes sent</p><p class="aside">Up to ${formatNumber(largest)} a request</p>${sharing}</div>
<div class="bars">${bars.map((row) => bar(row, largest, links.get(row.request)))}</div>
<div class="key">${legend(['new', 'lost', 'reused'])}</div>
<div class="aside">Request</div>${axis(bars, each, requests)}<div class="aside">${run.tools.length > 0 && 'First appears'}</div>
${toolGrid(run)}</div></div>`;
}
