// A card for each finding and each change.
import type { Change, WordChange } from '../../diff/report';
import { describePlace } from '../../support/input-error';
import { counted } from '../../support/text';
import type { Folded, ShownFinding } from '../groups';
import { describeAgainst, describeImpact, describeOthers, describeRequests, describeScope } from '../impact';
import { type Content, type Markup, markup } from '../markup';
import { shortDollars } from '../money';
import { describeAgent } from '../sections';
import { describeRemedy, describeRequest, findingTitle, runLabel, severityWord, sidesOf } from '../wording';

export const MOST_CARDS = 200;

export function leftOut(hidden: number): Content {
  return (
    hidden > 0 && markup`<p class="aside">And ${counted(hidden, 'more', 'more')}. The JSON report has everything.</p>`
  );
}

export function capped<T>(items: T[], most: number, show: (item: T) => Content): Content {
  return [items.slice(0, most).map(show), leftOut(items.length - most)];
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

function footnote({ location }: ShownFinding | Change, more: string[] = []): Content {
  const lines = [...(location?.line === undefined ? [] : [`At ${describePlace(location)}.`]), ...more];
  return (
    lines.length > 0 &&
    markup`<p class="aside">${lines.map((line, index) => markup`${index > 0 && markup`<br>`}${line}`)}</p>`
  );
}

export function findingCard(group: Folded, id?: string): Markup {
  const { first, usd } = group;
  const { request, against, severity, resolved, ofAgent } = first;
  const scope = describeScope(group);
  const where = scope.length ? scope : [runLabel(first), describeRequests(group)];
  const titles: [string, string] = against
    ? [`Request ${describeAgainst(first)}`, `Request ${request}`]
    : ['Before', 'After'];
  const [impact, remedy] = [describeImpact(group).join(' '), describeRemedy(first)];
  return markup`<article class="card ${resolved ? 'clean' : severity}"${id && markup` id="${id}" tabindex="-1"`}>
<p class="title"><span class="badge">${severityWord(first)}</span><strong>${findingTitle(first)}</strong>
<span class="aside">${where.filter(Boolean).join(' · ')}</span>${usd > 0 && markup`<strong class="cost">${shortDollars(usd)}</strong>`}</p>
${statement(first)}${sidesOf(first).length > 0 && sides(first, titles)}${[impact, remedy].map((text) => text && markup`<p>${text}</p>`)}
${footnote(first, [...(ofAgent ? [`In ${describeAgent(ofAgent)}.`] : []), ...describeOthers(group)])}</article>\n`;
}

export function changeCard(change: Change): Markup {
  return markup`<article class="card info">
<p class="title"><strong>${change.kind}</strong> <span class="aside">${describeRequest(change)}</span></p>
${statement(change)}${sides(change, ['Before', 'After'])}${footnote(change)}</article>\n`;
}
