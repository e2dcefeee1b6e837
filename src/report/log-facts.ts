// What opens a log's report in every format: its agents as a table, and a few lines on its requests.
import type { Run } from '../check/report';
import { counted, formatNumber } from '../support/text';
import { formatShare, shortDollars } from './money';
import { type Column, describeFoundAt, describePrefixes, toolColumns } from './overview';
import { type Agent, describeTools } from './sections';

export function agentColumns(agents: Agent[]): [number: Column, model: Column, tools: Column, ...figures: Column[]] {
  const column = (heading: string, cell: (agent: Agent) => string): Column => [heading, ...agents.map(cell)];
  const money = agents.some(({ bill }) => bill.usd !== null)
    ? [
        column('input', ({ bill }) => shortDollars(bill.usd) || 'no price'),
        column('avoidable', ({ bill }) => shortDollars(bill.avoidable_usd)),
      ]
    : [column('input tokens', ({ bill }) => formatNumber(bill.input))];
  return [
    column('agent', ({ agent }) => String(agent)),
    column('model', ({ model }) => model),
    column('first tools', describeTools),
    column('requests', ({ requests }) => formatNumber(requests)),
    column('cached', ({ bill }) => formatShare(bill.read, bill.input)),
    ...money,
  ];
}

export function describeOtherAgents(hidden: Agent[]): string | undefined {
  return hidden.length ? counted(hidden.length, 'cheaper agent') : undefined;
}

/** Tools are followed in each file apart, so only a log of one file says where they first appear. */
export function logNotes(runs: Run[]): string[] {
  const tools = runs.length === 1 ? toolColumns(runs) : [];
  const search = runs.find((run) => run.search !== 'none')?.search;
  return [
    describePrefixes(runs),
    search && `search: ${search}`,
    ...tools.map(([name, appearance]) => `${name}: ${appearance}`),
    describeFoundAt(runs),
  ].flatMap((note) => note || []);
}
