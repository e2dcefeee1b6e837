import type { ChalkInstance } from 'chalk';
import type { Change, ComparedRuns, DiffReport, RunName, WordChange } from '../../diff/report';
import { describeRequest } from '../wording';
import { findingLines, sideLines } from './findings';
import { clip, WIDTH, wrap } from './layout';

const MOST_CHANGES = 40;

export function describeCompared({ before, after }: ComparedRuns): string {
  const { source, target } = (after ?? before) as RunName;
  const part = (was: string | null | undefined, now: string | null): string | null =>
    was && was !== now ? `${was} → ${now}` : now;
  return [part(before?.source, source), part(before?.target, target)].filter(Boolean).join('  ');
}

/** In git's notation, which also reads without colour. */
function wordLines(words: WordChange[], style: ChalkInstance): string[] {
  const marked = words.map(({ change, text }) =>
    change === 'same' ? text : change === 'added' ? `{+${text}+}` : `[-${text}-]`,
  );
  return wrap(marked.join(''), 4).map((line) =>
    line.replace(/\[-.*?-\]/g, (it) => style.red(it)).replace(/\{\+.*?\+\}/g, (it) => style.green(it)),
  );
}

function changeLines(change: Change, style: ChalkInstance): string[] {
  const { kind, message, pointer, words } = change;
  const place = [describeRequest(change), pointer].filter(Boolean).join(' ');
  const [first = '', ...rest] = wrap(`${kind}  ${message}${place ? `  (${place})` : ''}`, 2, 2);
  return [
    first.replace(kind, style.bold(kind)),
    ...rest,
    ...(words ? wordLines(words, style) : sideLines(change, style)),
  ];
}

export function diffLines(
  { compared, changes, introduced, resolved }: DiffReport,
  style: ChalkInstance,
  verbose: boolean,
): string[] {
  const lines: string[] = [];
  for (const runs of compared) {
    const { source, target } = (runs.after ?? runs.before) as RunName;
    const own = changes.filter((change) => change.source === source && change.target === target);
    if (!own.length) continue;
    const shown = verbose ? own : own.slice(0, MOST_CHANGES);
    lines.push(
      ...wrap(describeCompared(runs), 0, 2).map((line) => style.bold(line)),
      ...shown.flatMap((change) => changeLines(change, style)),
    );
    lines.push(
      ...(shown.length < own.length
        ? [clip(`  … and ${own.length - shown.length} more. --verbose shows them all.`, WIDTH)]
        : []),
      '',
    );
  }
  for (const [title, findings] of [
    ['Introduced', introduced],
    ['Resolved', resolved.map((it) => ({ ...it, fix: undefined, lost: undefined }))],
  ] as const) {
    if (findings.length) lines.push(style.bold(title), ...findingLines([...findings], [], style, verbose).slice(1), '');
  }
  return lines;
}
