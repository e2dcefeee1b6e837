// The report of `cost` for people: a table of layouts, and the change to make.
import { Chalk } from 'chalk';
import type { CostReport } from '../../cost/report';
import { InputError } from '../../support/input-error';
import { counted } from '../../support/text';
import { printableJson } from '../json';
import type { ReportOptions } from '../reporter';
import { wrap } from '../text/layout';
import { agentLines } from './agents';
import { scenarioLines } from './scenarios';

const NO_PRICE =
  'A model with no price is ranked by its uncached tokens, and gets no advice. (List prices do not apply at an unknown address, such as your own gateway.) Add it under "prices" in a scenario';

function costText(report: CostReport, { color = false, verbose = false }: ReportOptions): string {
  const { layouts, unreadable } = report;
  const style = new Chalk({ level: color ? 1 : 0 });
  const isRecorded = layouts.some(({ agent }) => agent !== undefined);
  const notes = [...report.notes];
  if (layouts.some(({ bill }) => bill.usd === null))
    notes.push(`${NO_PRICE}${isRecorded ? ', given as --scenario' : ''}.`);
  if (unreadable.length) notes.push(`${counted(unreadable.length, 'entry', 'entries')} could not be read.`);
  const lines = isRecorded ? agentLines(layouts, style, verbose) : scenarioLines(layouts, style, verbose);
  return `${[...lines, ...notes.flatMap((note) => wrap(note, 0, 2))].join('\n')}\n`;
}

/** In a fence the columns stay aligned, and users' names stay text. */
function costMarkdown(report: CostReport, { verbose }: ReportOptions): string {
  const text = costText(report, { verbose });
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `### wirecheck cost\n\n${fence}text\n${text}${fence}\n`;
}

const REPORTERS: Record<string, (report: CostReport, options: ReportOptions) => string> = {
  text: costText,
  json: printableJson,
  markdown: costMarkdown,
};

export const COST_FORMATS: string[] = Object.keys(REPORTERS);

export function formatCost(report: CostReport, format: string, options: ReportOptions): string {
  const reporter = REPORTERS[format];
  if (!reporter) throw new InputError(`A cost report has no ${format} format. Use ${COST_FORMATS.join(', ')}.`);
  return reporter(report, options);
}
