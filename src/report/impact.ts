// What like findings amount to, and where else they occur.
import { basename } from 'node:path';
import { groupBy, sumOf } from '../support/collections';
import { counted, formatNumber, listed } from '../support/text';
import { type Folded, notableDollars, runKey, type ShownFinding, summedIn } from './groups';
import { describeRequest, formatDollars, shorten } from './wording';

function conversationsOf(group: Folded): number {
  return sumOf(summedIn(group), ({ conversations }) => conversations);
}

/** Whom like findings in traffic concern. Nothing for a target, or where there is one agent and one conversation. */
export function describeScope(group: Folded): string[] {
  const { ofAgent, target } = group.first;
  const conversations = conversationsOf(group);
  if (target !== null || (!ofAgent && conversations < 2)) return [];
  return [ofAgent && `agent ${ofAgent.agent}`, conversations && counted(conversations, 'conversation')].flatMap(
    (part) => part || [],
  );
}

/** The first request, and how many more there are. */
export function describeRequests(group: Folded): string {
  return describeRequest({ ...group.first, count: requestsOf(group) });
}

function requestsOf(group: Folded): number {
  return sumOf(summedIn(group), ({ count = 1 }) => count);
}

export function describeAgainst({ against, against_source }: ShownFinding): string {
  return against_source ? `${against} of ${basename(against_source)}` : `${against}`;
}

/** Tokens are predicted to within a few percent, so more than two digits would mislead. */
function roughly(figure: number): number {
  return Number(figure.toPrecision(2));
}

function roughDollars(exact: number): string {
  const dollars = roughly(exact);
  return dollars < 10 ? formatDollars(dollars) : `$${formatNumber(dollars)}`;
}

function describeLoss(group: Folded): string | undefined {
  const tokens = roughly(sumOf(summedIn(group), ({ lost }) => lost?.tokens));
  if (!tokens) return undefined;
  const { first } = group;
  const requests = requestsOf(group);
  const share = `(${Math.round((first.lost?.share ?? 0) * 100)}% of request ${describeAgainst(first)})`;
  const extent = requests > 1 ? `in ${counted(requests, 'request')}` : first.against !== undefined && share;
  return `About ${[counted(tokens, 'token'), extent].filter(Boolean).join(' ')} ${tokens === 1 ? 'is' : 'are'} billed in full again.`;
}

/** For 1,000 conversations that have the fault. */
function dollarsPer1000(findings: ShownFinding[]): number {
  const conversationsIn = ({ conversations = 1 }: ShownFinding): number => conversations;
  const dollars = sumOf(findings, (it) => (it.cost?.usd_per_1000_conversations ?? 0) * conversationsIn(it));
  if (findings[0]?.target === null) return dollars / sumOf(findings, conversationsIn);
  // A target's findings add up within a conversation. Under `run`, each conversation then has them again.
  const played = new Set(findings.map(({ conversation }) => conversation)).size;
  return dollars / findings.reduce((most, it) => Math.max(most, conversationsIn(it)), played);
}

function describeCost(group: Folded): string | undefined {
  const findings = summedIn(group);
  const costs = findings.flatMap(({ cost }) => cost ?? []);
  if (!costs.length) return undefined;
  const lists = new Set(costs.map(({ source, priced_as }) => (source === 'scenario' ? "the scenario's" : priced_as)));
  const prices = `at ${listed([...lists], 2)} prices`;
  const rate = roughDollars(dollarsPer1000(findings));
  const conversations = conversationsOf(group);
  if (!group.usd || conversations < 2) return `Estimate: ${rate} per 1,000 conversations, ${prices}.`;
  return `Estimate: ${formatDollars(group.usd)} in ${counted(conversations, 'conversation')}, or ${rate} per 1,000, ${prices}.`;
}

function describeUsage(group: Folded): string | undefined {
  const { usage, tokens, request } = group.first.row ?? {};
  if (usage?.cached_tokens === undefined) return undefined;
  const subject = requestsOf(group) > 1 ? `In request ${request} the provider` : 'The provider';
  const predicted = tokens ? ` (predicted: ${formatNumber(tokens.read)} of ${formatNumber(tokens.input)})` : '';
  return `${subject} read ${formatNumber(usage.cached_tokens)} of ${counted(usage.input_tokens, 'token')} from its cache${predicted}.`;
}

/** Sentences on what like findings cost. */
export function describeImpact(group: Folded): string[] {
  return [describeLoss(group), describeCost(group), describeUsage(group)].filter((it) => it !== undefined);
}

const MOST_OTHER_RUNS = 6;
const MOST_VARIANTS = 12;
/** In a log, the heading has counted them all, and a few serve as examples. */
const MOST_OTHER_FILES = 2;

/** What tells a finding's run from that of `first`. */
function runBeside({ source, target }: ShownFinding, first: ShownFinding): string {
  const elsewhere = source !== first.source;
  return [elsewhere && basename(source), (elsewhere || target !== first.target) && target].filter(Boolean).join(' ');
}

/** A run that is judged apart from the first has figures of its own, such as how far it is over a budget. */
function saysOtherwise(finding: ShownFinding, first: ShownFinding): boolean {
  const isApart = runKey(finding) !== runKey(first) && (first.stream === undefined || finding.stream !== first.stream);
  return isApart && finding.message !== first.message;
}

/** Where else like findings occur, such as `Also: #3, #4; google:gemini-3 #2.`, and what they say if that differs. */
export function describeOthers({ first, others }: Folded): string[] {
  const runs = [...groupBy(others, runKey).values()];
  const variants = runs.filter(([own]) => saysOtherwise(own, first));
  const shownVariants = new Set(variants.slice(0, MOST_VARIANTS));
  const alike = runs
    .filter(([own]) => !saysOtherwise(own, first))
    .slice(0, first.stream ? MOST_OTHER_FILES : MOST_OTHER_RUNS);
  const place = (own: [ShownFinding, ...ShownFinding[]]): string => {
    const requests = own.flatMap(({ request }) => (request === null ? [] : `#${request}`));
    const isOtherTarget = own[0].target !== null && runKey(own[0]) !== runKey(first);
    const cost = isOtherTarget && own.some((it) => it.cost) && `(${roughDollars(dollarsPer1000(own))} per 1,000)`;
    const parts = [runBeside(own[0], first), listed(requests, 8), cost];
    return parts.filter(Boolean).join(' ') || counted(own.length, 'more time');
  };
  const hidden = runs.length - alike.length - shownVariants.size;
  const places = [...alike.map(place), ...(hidden ? [counted(hidden, first.stream ? 'more file' : 'more run')] : [])];
  return [
    ...[...shownVariants].map((own) => `Also ${place(own)}: ${own[0].message}`),
    ...(places.length ? [`Also: ${places.join('; ')}.`] : []),
  ];
}

const LONGEST_LABEL = 40;

/** What follows a harmless finding's title, on its one line. */
export function describeBriefly(group: Folded): string {
  const { first, others } = group;
  const times = sumOf([first, ...others], ({ count = 1 }) => count);
  const differs = others.some(({ message }) => message !== first.message);
  const parts = [
    notableDollars(group) && `${formatDollars(group.usd)} in all`,
    differs && `first in ${shorten(first.target ?? basename(first.source), LONGEST_LABEL)}`,
  ];
  const extent = parts.map((part) => (part ? `, ${part}` : '')).join('');
  return `${times > 1 ? ` ×${formatNumber(times)}` : ''}${extent}: ${first.message}`;
}
