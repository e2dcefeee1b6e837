// For `--bodies`: a unified diff of the indented bodies. Later requests repeat a difference, so each hunk is given once.
import { indentJson } from '../json/indent';
import { objectOf, stringify } from '../json/value';
import { addIfNew } from '../support/collections';
import { type Gap, gapsBetween } from '../support/sequence';
import { memberValue } from '../wire/body';
import { hideCredentials } from '../wire/credentials';
import { alignRequests } from './align';
import { BlockTokens } from './block-token';
import type { BodyDiff } from './report';
import type { TracedRequest, TracedRun } from './trace';

const CONTEXT_LINES = 3;

/** A prompt is one JSON string of many lines. Each gets a line of its own, or an edit of one would print them all. */
function atLineBreaks(line: string): string[] {
  if (!line.includes('\\n')) return [line];
  const margin = ' '.repeat(line.search(/\S/) + 2);
  return line.replace(/\\./g, (escaped) => (escaped === '\\n' ? `${escaped}\n${margin}↳ ` : escaped)).split('\n');
}

function linesOf({ request }: TracedRequest): string[] {
  const { body } = request.prompt;
  const value = hideCredentials(objectOf(body.keys.map((key) => [key, memberValue(body, key)])));
  return indentJson(Buffer.from(stringify(value)))
    .split('\n')
    .flatMap(atLineBreaks);
}

/** Gaps whose context would overlap share a hunk. */
function inHunks(gaps: Gap[]): Gap[][] {
  const hunks: Gap[][] = [];
  for (const gap of gaps) {
    const previous = hunks.at(-1)?.at(-1);
    if (previous && gap.beforeStart - previous.beforeEnd <= 2 * CONTEXT_LINES) hunks.at(-1)?.push(gap);
    else hunks.push([gap]);
  }
  return hunks;
}

function hunkLines(gaps: Gap[], old: string[], fresh: string[]): string[] {
  const [first, last] = [gaps[0], gaps.at(-1)] as [Gap, Gap];
  const lead = Math.min(CONTEXT_LINES, first.beforeStart);
  const trail = Math.min(CONTEXT_LINES, old.length - last.beforeEnd);
  const range = (start: number, end: number): string => `${start - lead + 1},${end - start + lead + trail}`;
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => sign + line);
  return [
    `@@ -${range(first.beforeStart, last.beforeEnd)} +${range(first.afterStart, last.afterEnd)} @@`,
    ...gaps.flatMap(({ beforeStart, beforeEnd, afterStart, afterEnd }, index) => [
      ...signed(' ', old.slice(gaps[index - 1]?.beforeEnd ?? beforeStart - lead, beforeStart)),
      ...signed('-', old.slice(beforeStart, beforeEnd)),
      ...signed('+', fresh.slice(afterStart, afterEnd)),
    ]),
    ...signed(' ', old.slice(last.beforeEnd, last.beforeEnd + trail)),
  ];
}

/** Brackets and commas fall on either side of a difference, depending on what follows it. */
function wordsChanged({ beforeStart, beforeEnd, afterStart, afterEnd }: Gap, old: string[], fresh: string[]): string {
  const words = (lines: string[]): string =>
    lines
      .map((line) => line.replace(/^[\s{}[\]]*|,$/g, ''))
      .filter(Boolean)
      .sort()
      .join('\n');
  return `${words(old.slice(beforeStart, beforeEnd))}\n\n${words(fresh.slice(afterStart, afterEnd))}`;
}

export function diffBodies(before: TracedRun, after: TracedRun): BodyDiff[] {
  const shown = new Set<string>();
  return alignRequests(before, after, new BlockTokens(false, [])).flatMap(([a, b]) => {
    const [old, fresh] = [linesOf(a), linesOf(b)];
    const lines = inHunks(gapsBetween(old, fresh)).flatMap((gaps) => {
      const unseen = gaps.filter((gap) => addIfNew(shown, wordsChanged(gap, old, fresh)));
      return unseen.length ? hunkLines(gaps, old, fresh) : [];
    });
    return lines.length ? { before: a.request.number, after: b.request.number, lines } : [];
  });
}
