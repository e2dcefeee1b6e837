import type { Report } from '../checks/report';
import type { DiffReport } from '../diff/report';
import { textReport } from './text';

export type AnyReport = Report | DiffReport;

export interface ReportOptions {
  /** Positions and sizes, and no prompt text. */
  redact?: boolean;
  /** For the text format. */
  color?: boolean;
  /** The text format then lists every request, and every `info` finding in full. */
  verbose?: boolean;
}

const REPORTERS = {
  text: textReport,
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
} satisfies Record<string, (report: AnyReport, options: ReportOptions) => string>;

export type ReportFormat = keyof typeof REPORTERS;
export const REPORT_FORMATS = Object.keys(REPORTERS) as ReportFormat[];

export function formatReport(report: AnyReport, format: ReportFormat = 'text', options: ReportOptions = {}): string {
  return REPORTERS[format](report, options);
}
