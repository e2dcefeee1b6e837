// Prompt text is held only in `before`, `after`, `words` and `bodies`, so every format is redacted here.
import type { Change } from '../diff/report';
import { counted } from '../support/text';
import type { AnyReport } from './reporter';

function sizeOf(text: string): string {
  return text && `(${counted(Buffer.byteLength(text), 'byte')})`;
}

function withSizes<T extends Pick<Change, 'before' | 'after' | 'words'>>(subject: T): T {
  const { before, after, words } = subject;
  return {
    ...subject,
    ...(before && { before: sizeOf(before) }),
    ...(after && { after: sizeOf(after) }),
    ...(words && { words: words.map(({ change, text }) => ({ change, text: sizeOf(text) })) }),
  };
}

export function redact(report: AnyReport): AnyReport {
  if ('runs' in report)
    return { ...report, runs: report.runs.map((run) => ({ ...run, findings: run.findings.map(withSizes) })) };
  const { compared, changes, introduced, resolved } = report;
  return {
    ...report,
    compared: compared.map(({ bodies, ...sides }) => sides),
    changes: changes.map(withSizes),
    introduced: introduced.map(withSizes),
    resolved: resolved.map(withSizes),
  };
}
