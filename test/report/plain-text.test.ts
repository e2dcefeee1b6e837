// Users' text must stay text. html.test.ts checks the same inputs with a browser's HTML and XML parsers.
import { describe, expect, test } from 'vitest';
import { formatReport, REPORT_FORMATS } from '../../src/report';
import { checked, HOSTILE, recording, reportsHolding } from './samples';

const structure = (markdown: string) =>
  markdown
    .replace(/^```diff\n([-+] .*\n)+```$/gm, 'FENCE')
    .replace(/\\./g, '')
    .replaceAll('&#8203;', '')
    .replace(/(?<=.)#(?![# ])/g, '')
    .match(/FENCE|^#+ |^- |^> |<\/?\w+|[|`*[\]@]|:\/\/|\n/gm)
    ?.filter((token) => token !== '@');

describe.each(HOSTILE)('%j', (text) => {
  const reports = reportsHolding(text);
  const harmless = reportsHolding('harmless');

  test.each(REPORT_FORMATS)('cannot steer a terminal or a CI runner in %s', async (format) => {
    const real = await checked(recording([`a ${text}`, `b ${text}`]));
    expect(real.runs[0]?.findings[0]?.after).toContain(text.slice(0, 3));
    for (const report of [...reports, real]) {
      const output = formatReport(report, format, { verbose: true });
      expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\u202e]|##(vso)?\[/u);
      if (format !== 'github') expect(output).not.toMatch(/^\s*::/m);
    }
  });

  test('fits 100 columns in the text report', () => {
    for (const report of reports)
      for (const verbose of [false, true])
        for (const line of formatReport(report, 'text', { verbose }).split('\n'))
          expect(line.length).toBeLessThanOrEqual(100);
  });

  test('adds no annotation and no property', () => {
    for (const [index, report] of reports.entries()) {
      const commands = (it: typeof report) => formatReport(it, 'github').split('\n').slice(0, -2);
      expect(commands(report)).toHaveLength(commands(harmless[index] as typeof report).length);
      for (const line of commands(report)) {
        expect(line).toMatch(/^::(error|notice) (file=[^:,]+,(line=1,)?)?title=[^:,]+::/);
        expect(line).not.toContain('100%0A');
      }
    }
  });

  test('adds nothing to the structure of Markdown', () => {
    for (const [index, report] of reports.entries()) {
      const markdown = formatReport(report, 'markdown');
      expect(structure(markdown)).toEqual(structure(formatReport(harmless[index] as typeof report, 'markdown')));
      expect(markdown.replace(/^[-+] .*/gm, '')).not.toMatch(/@someone|#12/);
    }
  });

  test('survives JSON unchanged', () => {
    for (const report of reports) expect(JSON.parse(formatReport(report, 'json'))).toEqual(report);
  });

  test('makes no link or placeholder in SARIF, and a valid URI', () => {
    for (const { message, locations } of reports.flatMap(
      (it) => JSON.parse(formatReport(it, 'sarif')).runs[0].results,
    )) {
      expect(message.text.replace(/\\[\\[\]]|\{\{|\}\}/g, '')).not.toMatch(/[[\]{}]/);
      expect(locations[0].physicalLocation.artifactLocation.uri).toMatch(/^[\w%/.!~*'()-]+$/);
    }
  });
});
