// JUnit XML: a suite for each source and a case for each run, so that a case keeps its name from build to build.
import type { RunName } from '../diff/report';
import { groupBy } from '../support/collections';
import { describePlace } from '../support/input-error';
import { counted, listed } from '../support/text';
import { fold, runKey } from './groups';
import { type Markup, markup } from './markup';
import { type Note, notesOf } from './notes';
import type { AnyReport } from './reporter';
import { runLabel } from './wording';

interface Case extends RunName {
  outcome?: 'failure' | 'error';
  notes: Note[];
}

const MOST_NOTES = 200;

function casesOf(report: AnyReport): Case[] {
  const runs =
    'runs' in report ? report.runs : report.compared.map(({ before, after }) => (after ?? before) as RunName);
  // Findings are folded within a run, since each run has its own verdict.
  const notes = notesOf(report, (findings) => [...groupBy(findings, runKey).values()].flatMap(fold));
  const byRun = groupBy(notes, runKey);
  const names = new Map([...runs, ...notes].map((it) => [runKey(it), it]));
  return [...names].map(([key, { source, target }]) => {
    const own: Note[] = byRun.get(key) ?? [];
    const outcome = own[0]?.kind === 'unreadable' ? 'error' : own[0]?.level === 'error' ? 'failure' : undefined;
    return { source, target, outcome, notes: own };
  });
}

function details(notes: Note[]): Markup {
  const blocks = notes.slice(0, MOST_NOTES).map(({ level, title, place, lines }) => {
    return markup`${level} ${title} at ${describePlace(place)}\n${lines().map((line) => markup`  ${line}\n`)}`;
  });
  return markup`${blocks}${notes.length > MOST_NOTES && `And ${counted(notes.length - MOST_NOTES, 'more', 'more')}.`}`;
}

function testCase(it: Case): Markup {
  const { source, outcome, notes } = it;
  const start = markup`    <testcase name="${runLabel(it)}" classname="${source}" file="${source}"`;
  if (!notes.length) return markup`${start}/>\n`;
  const reasons = new Set(notes.filter(({ level }) => level === 'error').map(({ title }) => title));
  const body = outcome
    ? markup`<${outcome} type="${notes[0]?.id}" message="${listed([...reasons])}">${details(notes)}</${outcome}>`
    : markup`<system-out>${details(notes)}</system-out>`;
  return markup`${start}>\n      ${body}\n    </testcase>\n`;
}

function totals(cases: Case[]): Markup {
  const count = (wanted: Case['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
}

export function junitReport(report: AnyReport): string {
  const cases = casesOf(report);
  const suites = [...groupBy(cases, ({ source }) => source)].map(
    ([source, own]) => markup`  <testsuite name="${source}" ${totals(own)}>\n${own.map(testCase)}  </testsuite>\n`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="wirecheck" ${totals(cases)}>
${suites}</testsuites>
`.source;
}
