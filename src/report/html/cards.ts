// A card for each finding and each change.
import type { Change, WordChange } from '../../diff/report';
import { describePlace } from '../../support/input-error';
import { counted } from '../../support/text';
import { describeOthers, type Folded, type ShownFinding } from '../groups';
import { type Content, type Markup, markup } from '../markup';
import { describeImpact, describeRemedy, describeRequest, findingTitle, runLabel, severityWord } from '../wording';

export function capped<T>(items: T[], most: number, show: (item: T, index: number) => Content): Content {
  const hidden = items.length - most;
  return [
    items.slice(0, most).map(show),
    hidden > 0 && markup`<p class="aside">And ${counted(hidden, 'more', 'more')}. The JSON report has everything.</p>`,
  ];
}

/** Splits two texts into the whole words that they share at each end, and what lies between. */
function alignEnds(before: string, after: string): WordChange[] {
  const [a = [], b = []] = [before, after].map((text) => text.match(/[\w\u00c0-\u1fff]+|./gsu) ?? []);
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [
    { change: 'same', text: a.slice(0, start).join('') },
    { change: 'removed', text: a.slice(start, a.length - end).join('') },
    { change: 'added', text: b.slice(start, b.length - end).join('') },
    { change: 'same', text: a.slice(a.length - end).join('') },
  ];
}

function side(title: string, words: WordChange[], own: 'removed' | 'added'): Markup {
  const parts = words.filter(({ change, text }) => text && (change === 'same' || change === own));
  const tag = own === 'added' ? 'ins' : 'del';
  const text = parts.map((it) => (it.change === own ? markup`<${tag}>${it.text}</${tag}>` : it.text));
  return markup`<div><p class="aside">${title}</p><pre>${parts.length ? text : markup`<i>nothing</i>`}</pre></div>`;
}

function sides(
  { before, after, words }: Pick<Change, 'before' | 'after' | 'words'>,
  titles: [string, string],
): Content {
  if (before === undefined && after === undefined && !words?.length) return undefined;
  const aligned = words?.length ? words : alignEnds(before ?? '', after ?? '');
  return markup`<div class="sides">${side(titles[0], aligned, 'removed')}${side(titles[1], aligned, 'added')}</div>`;
}

function statement({ pointer, message }: ShownFinding | Change): Markup {
  return markup`<p>${message} ${pointer && markup`<code>${pointer}</code>`}</p>`;
}

function footnote({ location }: ShownFinding | Change, others?: string): Content {
  const text = [location?.line !== undefined && `At ${describePlace(location)}.`, others].filter(Boolean).join(' ');
  return text && markup`<p class="aside">${text}</p>`;
}

interface CardOptions {
  id?: string;
  /** The card is not inside its run, so it names it. */
  named?: boolean;
}

export function findingCard(group: Folded, { id, named }: CardOptions): Markup {
  const { first, others } = group;
  const { request, against, severity, resolved } = first;
  const where = [named && runLabel(first), describeRequest(first), others.length && `×${others.length + 1}`];
  const titles: [string, string] = against ? [`Request ${against}`, `Request ${request}`] : ['Before', 'After'];
  const [impact, remedy] = [describeImpact(first).join(' '), describeRemedy(first)];
  return markup`<article class="card ${resolved ? 'clean' : severity}"${id && markup` id="${id}" tabindex="-1"`}>
<p class="title"><span class="badge">${severityWord(first)}</span><strong>${findingTitle(first)}</strong>
<span class="aside">${where.filter(Boolean).join(' · ')}</span></p>
${statement(first)}${sides(first, titles)}${[impact, remedy].map((text) => text && markup`<p>${text}</p>`)}
${footnote(first, describeOthers(group))}</article>\n`;
}

export function changeCard(change: Change): Markup {
  return markup`<article class="card info">
<p class="title"><strong>${change.kind}</strong> <span class="aside">${describeRequest(change)}</span></p>
${statement(change)}${sides(change, ['Before', 'After'])}${footnote(change)}</article>\n`;
}
