import type { CostReport } from '../cost/report';
import { InputError } from '../support/input-error';
import { formatCost } from './cost';
import { githubReport } from './github';
import { htmlReport } from './html';
import { printableJson } from './json';
import { junitReport } from './junit';
import { markdownReport } from './markdown';
import { redact } from './redact';
import type { AnyReport, ReportOptions } from './reporter';
import { sarifReport } from './sarif';
import { textReport } from './text';

export type { AnyReport, ReportOptions };

const REPORTERS = {
  text: textReport,
  json: printableJson,
  markdown: markdownReport,
  junit: junitReport,
  sarif: sarifReport,
  github: githubReport,
  html: htmlReport,
} satisfies Record<string, (report: AnyReport, options: ReportOptions) => string>;

export type ReportFormat = keyof typeof REPORTERS;
export const REPORT_FORMATS = Object.keys(REPORTERS) as ReportFormat[];

export function formatReport(
  report: AnyReport | CostReport,
  format: ReportFormat = 'text',
  options: ReportOptions = {},
): string {
  if ('layouts' in report) return formatCost(report, format, options);
  if (!REPORT_FORMATS.includes(format))
    throw new InputError(`A report has no ${format} format. Use ${REPORT_FORMATS.join(', ')}.`);
  return REPORTERS[format](options.redact ? redact(report) : report, options);
}
