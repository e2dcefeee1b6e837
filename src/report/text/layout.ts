// Fits text into 100 columns. Everything passes through `visible` here, before any colour is added.
import { visible, withoutCommand } from '../wording';

export const WIDTH = 100;

/** Chinese, Japanese, Korean and emoji take two columns. */
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}]/gu;

export function widthOf(text: string): number {
  return text.replace(WIDE, '..').length;
}

/** The longest start of `text` that fits. */
function head(text: string, width: number): string {
  let end = Math.min(text.length, width);
  while (end > 1 && widthOf(text.slice(0, end)) > width) end--;
  return text.slice(0, /[\ud800-\udbff]/.test(text[end - 1] ?? '') ? end - 1 : end);
}

export function clip(text: string, width: number): string {
  const shown = visible(text);
  return widthOf(shown) <= width ? shown : `${head(shown, width - 1)}…`;
}

/** Keeps the end, which tells one path from another. */
export function clipStart(text: string, width: number): string {
  const shown = visible(text);
  const reversed = (it: string): string => [...it].reverse().join('');
  return widthOf(shown) <= width ? shown : `…${reversed(head(reversed(shown), width - 1))}`;
}

export function wrap(text: string, indent: number, hanging = 0): string[] {
  const lines: string[] = [];
  for (let rest = visible(text); rest; ) {
    const margin = indent + (lines.length ? hanging : 0);
    rest = withoutCommand(rest);
    const fitting = head(rest, WIDTH - margin);
    const space = fitting === rest ? -1 : rest.lastIndexOf(' ', fitting.length);
    const line = space > 0 ? rest.slice(0, space) : fitting;
    lines.push(' '.repeat(margin) + line.trimEnd());
    rest = rest.slice(line.length).trimStart();
  }
  return lines;
}

/** Joins parts with two spaces, and breaks the line between parts where it can. */
export function wrapParts(parts: string[], indent: number, hanging: number): string[] {
  const rows: string[] = [];
  for (const part of parts.filter(Boolean)) {
    const joined = `${rows.at(-1)}  ${part}`;
    const room = WIDTH - indent - (rows.length > 1 ? hanging : 0);
    if (rows.length && widthOf(visible(joined)) <= room) rows[rows.length - 1] = joined;
    else rows.push(part);
  }
  return rows.flatMap((row, index) => (index ? wrap(row, indent + hanging) : wrap(row, indent, hanging)));
}

/** Pads each column but the last to its widest cell. */
export function alignColumns(rows: string[][]): string[][] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  return rows.map((row) => row.map((cell, column) => cell + ' '.repeat((widths[column] as number) - widthOf(cell))));
}

export function tableLines(rows: string[][]): string[] {
  return alignColumns(rows).map((row) => row.join('  ').trimEnd());
}
