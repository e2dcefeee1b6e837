// A report as one flat list, for the formats that CI systems read: annotations, JUnit and SARIF.
import type { Unreadable } from '../check/report';
import type { Change, RunName } from '../diff/report';
import type { Place } from '../support/input-error';
import { listed } from '../support/text';
import { type Folded, findingsOf, foldedOf, resolvedIn, type ShownFinding } from './groups';
import { describeImpact, describeOthers, describeRequests } from './impact';
import type { AnyReport } from './reporter';
import { describeAgent, sectionsOf } from './sections';
import { describeRemedy, describeRequest, findingTitle, markWords, shorten, sidesOf, visible } from './wording';

/** A report holds an `error` exactly if it is not `ok`. */
export type Level = 'error' | 'warning' | 'note';

export interface Note extends RunName {
  kind: 'unreadable' | 'finding' | 'change' | 'resolved';
  /** A rule's id, `change/` and a kind of change, or `unreadable`. */
  id: string;
  level: Level;
  title: string;
  place: Place;
  allowed?: string;
  /** Already safe to print. A function, since a format with a limit shows few of them. */
  lines(): string[];
}

const LONGEST_LINE = 1000;

function printable(lines: (string | undefined)[]): string[] {
  return lines.flatMap((line) => (line ? visible(shorten(line, LONGEST_LINE)) : []));
}

function opening(subject: ShownFinding | Change, requests: string): string {
  const where = [subject.target, requests, subject.pointer].filter(Boolean).join(', ');
  return where ? `${subject.message} (${where})` : subject.message;
}

function sideLines(subject: ShownFinding | Change): string[] {
  return sidesOf(subject).map((side) => side.join(' '));
}

function findingNote(group: Folded): Note {
  const { first } = group;
  const { source, target, rule, severity, location, allowed } = first;
  return {
    kind: 'finding',
    id: rule,
    level: severity === 'info' ? 'note' : severity,
    title: findingTitle(first),
    source,
    target,
    place: location ?? { file: source },
    allowed,
    lines: () =>
      printable([
        opening(first, describeRequests(group)),
        first.ofAgent && `In ${describeAgent(first.ofAgent)}.`,
        ...sideLines(first),
        ...describeImpact(group),
        describeRemedy(first),
        ...describeOthers(group),
      ]),
  };
}

function resolvedNote(group: Folded): Note {
  const note = findingNote(group);
  // Its line was a line of the earlier version.
  return { ...note, kind: 'resolved', level: 'note', title: `resolved: ${note.title}`, place: { file: note.source } };
}

/** What tells a change from `first`, which is like it. */
function placeBeside({ source, target, request }: Change, first: Change): string {
  return [source !== first.source && source, target, request && `#${request}`].filter(Boolean).join(' ');
}

function changeNote([change, ...others]: [Change, ...Change[]]): Note {
  const { source, target, kind, words, location } = change;
  return {
    kind: 'change',
    id: `change/${kind}`,
    level: 'note',
    title: kind,
    source,
    target,
    place: location ?? { file: source },
    lines: () =>
      printable([
        opening(change, describeRequest(change)),
        ...(words?.length ? [markWords(words)] : sideLines(change)),
        others.length ? `Also: ${listed([...new Set(others.map((it) => placeBeside(it, change)))])}.` : undefined,
      ]),
  };
}

function unreadableNote({ message, ...place }: Unreadable): Note {
  return {
    kind: 'unreadable',
    id: 'unreadable',
    level: 'error',
    title: 'could not be read',
    source: place.file,
    target: null,
    place,
    lines: () => printable([message]),
  };
}

export function unfolded(findings: ShownFinding[]): Folded[] {
  return findings.map((first) => foldedOf([first]));
}

/** The most serious first. `gather` and `gatherChanges` decide which findings and changes share a note. */
export function notesOf(
  report: AnyReport,
  gather: (findings: ShownFinding[]) => Folded[],
  gatherChanges = (changes: Change[]): [Change, ...Change[]][] => changes.map((change) => [change]),
): Note[] {
  const isDiff = 'changes' in report;
  const findings = gather(isDiff ? report.introduced : sectionsOf(report.runs).flatMap(findingsOf)).map(findingNote);
  const at = (level: Level): Note[] => findings.filter((note) => note.level === level);
  const ranks = [
    [...report.unreadable.map(unreadableNote), ...at('error')],
    at('warning'),
    isDiff ? gatherChanges(report.changes).map(changeNote) : [],
    at('note'),
    isDiff ? gather(resolvedIn(report)).map(resolvedNote) : [],
  ];
  // Without an error, a failure comes from `--fail-on warning` or from `diff`, and the highest rank is its reason.
  if (!report.ok) for (const note of ranks.find((rank) => rank.length) ?? []) note.level = 'error';
  return ranks.flat();
}
