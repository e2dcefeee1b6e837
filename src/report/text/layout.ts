// Fits text into 100 columns. Everything passes through `visible` here, before any colour is added.
import { visible, withoutCommand } from '../wording';

export const WIDTH = 100;

/** Latin, Greek and Cyrillic letters, punctuation and the report's own marks. Most reports hold nothing else. */
const ONE_COLUMN_EACH = /^[ -~\u00a0-\u00ac\u00ae-\u024f\u0386-\u0481\u2010-\u2027€→✓✗○●≤]*$/;

export function widthOf(text: string): number {
  if (ONE_COLUMN_EACH.test(text)) return text.length;
  // Its Unicode tables take longer to load than a small check takes.
  const { default: stringWidth }: typeof import('string-width') = require('string-width');
  return stringWidth(text);
}

/** More UTF-16 units than one column of real text holds, even a joined emoji. It bounds the work on a huge text. */
const MOST_UNITS_PER_COLUMN = 8;

/** What a reader takes for single characters: a letter keeps its accents, and an emoji its parts. */
function charactersOf(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

/** As many of the first characters as fit, and at least one. */
function fitting(characters: string[], width: number): string[] {
  let used = 0;
  for (const [index, character] of characters.entries()) {
    used += widthOf(character);
    if (used > width) return characters.slice(0, index || 1);
  }
  return characters;
}

function head(text: string, width: number): string {
  if (ONE_COLUMN_EACH.test(text.slice(0, width + 1))) return text.slice(0, width);
  return fitting(charactersOf(text.slice(0, (width + 1) * MOST_UNITS_PER_COLUMN)), width).join('');
}

function tail(text: string, width: number): string {
  if (ONE_COLUMN_EACH.test(text)) return text.slice(-width);
  const characters = charactersOf(text.slice(-(width + 1) * MOST_UNITS_PER_COLUMN));
  return fitting(characters.reverse(), width).reverse().join('');
}

export function clip(text: string, width: number): string {
  const shown = visible(text);
  return head(shown, width) === shown ? shown : `${head(shown, width - 1)}…`;
}

/** Keeps the end, which tells one path from another. */
export function clipStart(text: string, width: number): string {
  const shown = visible(text);
  return tail(shown, width) === shown ? shown : `…${tail(shown, width - 1)}`;
}

export function wrap(text: string, indent: number, hanging = 0): string[] {
  const lines: string[] = [];
  for (let rest = visible(text); rest; ) {
    const margin = indent + (lines.length ? hanging : 0);
    rest = withoutCommand(rest);
    const start = head(rest, WIDTH - margin);
    const space = start === rest ? -1 : rest.lastIndexOf(' ', start.length);
    const line = space > 0 ? rest.slice(0, space) : start;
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

/** Pads each column to its widest cell. Columns of figures are aligned on the right. */
export function alignColumns(rows: string[][], isFigure?: (column: number) => boolean): string[][] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const pad = (cell: string, column: number): string => {
    const padding = ' '.repeat((widths[column] as number) - widthOf(cell));
    return isFigure?.(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(pad));
}

export function tableLines(rows: string[][], isFigure?: (column: number) => boolean): string[] {
  return alignColumns(rows, isFigure).map((row) => row.join('  ').trimEnd());
}
