// What every reporter is given.
import type { Report } from '../check/report';
import type { DiffReport } from '../diff/report';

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
