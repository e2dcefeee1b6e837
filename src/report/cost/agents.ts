// One table over the agents of recordings, the dearest agent first.
import type { ChalkInstance } from 'chalk';
import { savesEnough, writtenIn } from '../../cost/choose';
import type { Layout } from '../../cost/report';
import { groupBy, sumOf } from '../../support/collections';
import { counted } from '../../support/text';
import { wrap, wrapParts } from '../text/layout';
import { difference, dollars, layoutName, layoutTable, problemCell, usageCells } from './table';

const MOST_AGENTS = 10;
const HEADING = ['layout', 'round trips', 'tokens', 'cached', 'input', ''];
const AT_BEST = '"At best" leaves out the requests that would keep entries from expiring.';

function cellsOf(layout: Layout, written: Layout): string[] {
  const { bill, at_best } = layout;
  const effect = layout === written ? bill.basis : difference(bill.usd, written.bill.usd);
  const remark = [effect, at_best && 'at best', problemCell(layout)].filter(Boolean).join(', ');
  return [layoutName(layout), ...usageCells(layout), dollars(bill.usd), remark];
}

function titleParts({ agent, target, model = target, tools = [], source }: Layout, namesSource: boolean): string[] {
  return [
    namesSource ? source : '',
    `agent ${agent}`,
    ...new Set([target, model]),
    tools.length ? `(${tools.join(', ')})` : '(no tools)',
  ];
}

function adviceLines(layouts: Layout[], verbose: boolean): string[] {
  const chosen = layouts.find(({ recommended }) => recommended);
  const { usd } = writtenIn(layouts).bill;
  // Mending findings and moving markers are separate changes, and both may be worth making.
  const isAlsoWorthIt = ({ layout, bill, at_best, problems }: Layout): boolean =>
    !at_best && !problems.length && layout !== chosen?.layout && layout !== 'no-cache' && savesEnough(bill.usd, usd);
  const changes = layouts.filter((it) => it.change && it !== chosen);
  const others = verbose ? changes : changes.filter(isAlsoWorthIt).slice(0, 1);
  const sentences = [
    chosen && (chosen.change ? `Use ${layoutName(chosen)}. ${chosen.change}` : 'Keep it as written.'),
    ...others.map((layout) => `For ${layoutName(layout)}: ${layout.change}`),
  ];
  return sentences.flatMap((sentence) => (sentence ? wrap(sentence, 2, 2) : []));
}

function summary(agents: Layout[][]): string {
  const priced = agents.filter((layouts) => writtenIn(layouts).bill.usd !== null);
  const sum = (pick: (layouts: Layout[]) => Layout | undefined): number =>
    sumOf(priced, (layouts) => pick(layouts)?.bill.usd);
  const requests = sumOf(agents, (layouts) => writtenIn(layouts).requests);
  const work = counted(requests, 'request');
  if (!priced.length) return `${work}, with no price`;
  const before = sum(writtenIn);
  const after = sum((layouts) => layouts.find(({ recommended }) => recommended));
  const scope = priced.length < agents.length ? ' for the models with a price' : '';
  const outcome = after < before ? `${dollars(after)} as advised (${difference(after, before)})` : 'nothing to change';
  return `${work}: input ${dollars(before)}${scope}; ${outcome}`;
}

export function agentLines(everyLayout: Layout[], style: ChalkInstance, verbose: boolean): string[] {
  const agents = [
    ...groupBy(everyLayout, ({ source, target, agent, model }) => `${agent} ${model} ${target} ${source}`).values(),
  ];
  const shown = verbose ? agents : agents.slice(0, MOST_AGENTS);
  const namesSource = new Set(everyLayout.map(({ source }) => source)).size > 1;
  const rows = shown.flatMap((layouts) =>
    layouts.map((layout): [Layout, string[]] => [layout, cellsOf(layout, writtenIn(layouts))]),
  );
  const [heading, ...table] = layoutTable(HEADING, rows, 1, style);
  const blocks = shown.flatMap((layouts) => [
    ...wrapParts(titleParts(writtenIn(layouts), namesSource), 0, 2).map((line) => style.bold(line)),
    ...table.splice(0, layouts.length),
    ...adviceLines(layouts, verbose),
    '',
  ]);
  const unshown = agents.length - shown.length;
  return [
    heading as string,
    ...blocks,
    ...(unshown ? [`… and ${counted(unshown, 'more agent')}; --verbose lists them`, ''] : []),
    ...wrap(summary(agents), 0, 2).map((line) => style.bold(line)),
    ...(rows.some(([{ at_best }]) => at_best) ? wrap(AT_BEST, 0, 2) : []),
  ];
}
