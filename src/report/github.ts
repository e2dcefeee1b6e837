// Workflow commands, which GitHub shows as annotations on the lines that they name.

import { groupBy } from '../support/collections';
import { describePlace } from '../support/input-error';
import { counted } from '../support/text';
import { changesByEdit, fold } from './groups';
import { type Level, type Note, notesOf } from './notes';
import { repositoryPath } from './paths';
import type { AnyReport, ReportOptions } from './reporter';
import { summarise } from './summary';
import { shorten, visible } from './wording';

const COMMANDS: Record<Level, string> = { error: 'error', warning: 'warning', note: 'notice' };

/** GitHub keeps ten annotations of each level from a step, and cuts long messages. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 4000;

function command(level: Level, properties: Record<string, string | number | undefined>, lines: string[]): string {
  const written = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${visible(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const message = shorten(lines.join('\n'), LONGEST_MESSAGE).replace(/[%\n]/g, encodeURIComponent);
  return `::${COMMANDS[level]} ${written.join(',')}::${message}`;
}

function annotation({ level, title, place, lines }: Note, root: string | undefined): string {
  const file = repositoryPath(place.file, root);
  return file
    ? command(level, { file, line: place.line, col: place.column, title }, lines())
    : command(level, { title }, [...lines(), `At ${visible(describePlace(place))}`]);
}

export function githubReport(report: AnyReport, { root }: ReportOptions): string {
  const byLevel = groupBy(notesOf(report, fold, changesByEdit), ({ level }) => level);
  const commands = [...byLevel].flatMap(([level, notes]) => {
    const shown = notes.length > MOST_OF_A_LEVEL ? notes.slice(0, MOST_OF_A_LEVEL - 1) : notes;
    const hidden = notes.length - shown.length;
    const rest = `And ${counted(hidden, `more ${COMMANDS[level]}`)}. The JSON report lists them all.`;
    return [
      ...shown.map((note) => annotation(note, root)),
      ...(hidden ? [command(level, { title: 'wirecheck' }, [rest])] : []),
    ];
  });
  return `${[...commands, summarise(report)].join('\n')}\n`;
}
