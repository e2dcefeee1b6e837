// The top of a log's text report: the money, and then who spent it.
import type { ChalkInstance } from 'chalk';
import { agentColumns, describeOtherAgents, logNotes } from '../log-facts';
import { describeBill, describeUsageCheck } from '../money';
import { type Agent, agentsOf, describeTraffic, type Section } from '../sections';
import { clip, clipStart, tableLines, WIDTH, wrap, wrapParts } from './layout';
import { rightAligned, widthOfAll } from './runs';

const MOST_AGENTS = 12;
const MODEL_WIDTH = 32;

export function moneyLines(section: Section, style: ChalkInstance): string[] {
  const bill = describeBill(section.runs);
  if (!bill && section.kind !== 'log') return [];
  return [
    ...wrapParts([section.title, describeTraffic(section)], 0, 2).map((line) => style.bold(line)),
    ...[bill, describeUsageCheck(section.runs)].flatMap((line) => wrap(line ?? '', 2, 2)),
  ];
}

function agentTable(agents: Agent[], style: ChalkInstance): string[] {
  const [numbers, models, tools, ...figures] = agentColumns(agents);
  const names = [numbers, models.map((model) => clipStart(model, MODEL_WIDTH))];
  const room = WIDTH - 2 - widthOfAll([...names, ...figures]);
  const columns = [...names, tools.map((cell) => clip(cell, room)), ...figures.map(rightAligned)];
  const rows = numbers.map((_, row) => columns.map((cells) => cells[row] as string));
  return tableLines(rows).map((line, row) => (row ? `  ${line}` : style.dim(`  ${line}`)));
}

export function logLines(section: Section, style: ChalkInstance, verbose: boolean): string[] {
  const agents = agentsOf(section.runs);
  const shown = verbose ? agents : agents.slice(0, MOST_AGENTS);
  const others = describeOtherAgents(agents.slice(shown.length));
  return [
    ...moneyLines(section, style),
    ...logNotes(section.runs).flatMap((note) => wrap(note, 2, 2).map((line) => style.dim(line))),
    ...(agents.length > 1 ? ['', ...agentTable(shown, style)] : []),
    ...(others ? [`  … and ${others}. --verbose shows them all.`] : []),
  ];
}
