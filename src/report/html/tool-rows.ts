// Under a run's bars, when its tools could be called. Tools that belong together share a row.
import type { RequestRow, Run, ToolRow } from '../../check/report';
import { groupBy } from '../../support/collections';
import { counted, listed } from '../../support/text';
import { type Content, type Markup, markup } from '../markup';
import { describeAppearance } from '../wording';
import { capped } from './cards';
import { legend } from './tokens';

const MOST_ROWS = 40;
const MOST_NAMED = 12;

type State = ToolRow['states'][number]['state'];
type Tools = [ToolRow, ...ToolRow[]];

/** The first to be callable, or else to be sent, so that one leak among a capability's tools shows. */
function mostExposed(tools: Tools): ToolRow {
  const order = (a: number | undefined, b: number | undefined): number =>
    (a ?? Number.MAX_SAFE_INTEGER) - (b ?? Number.MAX_SAFE_INTEGER);
  return tools.reduce((first, tool) =>
    (order(tool.available?.request, first.available?.request) ||
      order(tool.declared?.request, first.declared?.request)) < 0
      ? tool
      : first,
  );
}

/** A row for each capability, one for each set of other tools that come and go together, and one for the unused. */
function rowsOf(tools: ToolRow[]): Tools[] {
  const gated = tools.filter(({ capability }) => capability !== null);
  const others = tools.filter(({ capability }) => capability === null);
  const used = others.filter(({ available }) => available);
  const unused = others.filter(({ available }) => !available);
  return [
    ...groupBy(gated, ({ capability }) => capability).values(),
    ...groupBy(used, ({ states }) => JSON.stringify(states)).values(),
    ...(unused.length ? [unused as Tools] : []),
  ];
}

function nameOf(tools: Tools): Markup {
  const [{ name, capability, available }] = tools;
  const aside = (text: string): Markup => markup` <span class="aside">${text}</span>`;
  if (capability !== null)
    return markup`<strong>${capability}</strong>${aside(tools[1] ? counted(tools.length, 'tool') : name)}`;
  if (!tools[1]) return markup`<code>${name}</code>`;
  if (!available) return markup`${counted(tools.length, 'tool')} never used`;
  return markup`<code>${name}</code>${aside(`+${tools.length - 1}`)}`;
}

/** A cell for each stretch of requests in one state, so a row's size does not grow with the run. */
function stateCells({ states }: ToolRow, requests: RequestRow[], columnOf: Map<number, number>): Content {
  const changes: { column: number; state: State }[] = [
    { column: 0, state: 'absent' },
    ...states.map(({ request, state }) => ({ column: columnOf.get(request) ?? 0, state })),
  ];
  return changes.map(({ column, state }, index): Content => {
    const end = changes[index + 1]?.column ?? requests.length;
    if (end <= column) return undefined;
    const [from, to] = [requests[column]?.request, requests[end - 1]?.request];
    const label = `${state} in ${from === to ? `request ${from}` : `requests ${from} to ${to}`}`;
    return markup`<i class="${state}" style="flex:${end - column}" role="img" title="${label}"></i>`;
  });
}

export function toolRows({ tools, requests }: Run): Content {
  if (!tools.length) return undefined;
  const columnOf = new Map(requests.map(({ request }, column) => [request, column]));
  const row = (own: Tools): Markup => {
    const tool = mostExposed(own);
    const names = own.map(({ name }) => name);
    return markup`<div class="name" title="${listed(names, MOST_NAMED)}">${nameOf(own)}</div>
<div class="states">${stateCells(tool, requests, columnOf)}</div><div class="note aside">${describeAppearance(tool)}</div>\n`;
  };
  const heldBack = tools.some(({ states }) => states.some(({ state }) => state === 'held-back'));
  return markup`${capped(rowsOf(tools), MOST_ROWS, row)}
${legend(['absent', 'deferred', ...(heldBack ? ['held-back'] : []), 'callable'])}`;
}
