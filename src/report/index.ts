import type { Report } from '../checks/report';
import type { DiffReport } from '../diff/report';
import { githubReport } from './github';
import { htmlReport } from './html';
import { printableJson } from './json';
import { junitReport } from './junit';
import { markdownReport } from './markdown';
import { redact } from './redact';
import { sarifReport } from './sarif';
import { textReport } from './text';

export type AnyReport = Report | DiffReport;

export interface ReportOptions {
  /** Positions and sizes, and no prompt text. */
  redact?: boolean;
  /** For the text format. */
  color?: boolean;
  /** The text format then lists every request, and every `info` finding in full. */
  verbose?: boolean;
  /** What paths in annotations and SARIF are relative to. By default the current folder. */
  root?: string;
}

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

export function formatReport(report: AnyReport, format: ReportFormat = 'text', options: ReportOptions = {}): string {
  return REPORTERS[format](options.redact ? redact(report) : report, options);
}
