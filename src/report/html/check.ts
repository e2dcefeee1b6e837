// The page of a check. Each section has its totals, then its findings, and then the charts behind them.
import type { Report, Run } from '../../check/report';
import { ensure } from '../../support/collections';
import { counted } from '../../support/text';
import { type Folded, findingsOf, fold, notableDollars, runKey, worthShowing } from '../groups';
import { logNotes } from '../log-facts';
import { type Content, type Markup, markup } from '../markup';
import {
  describeUnlisted,
  figureColumns,
  figureLegend,
  labelHeading,
  prefixLegend,
  runsWorthListing,
  STATUS_MARKS,
  statusOf,
  toolColumns,
  verdictColumns,
  worstFirst,
} from '../overview';
import { describeTraffic, type Section, sectionsOf } from '../sections';
import { tally } from '../summary';
import { runLabel } from '../wording';
import { findingCard, leftOut, MOST_CARDS } from './cards';
import { agentTable, overTime, totals } from './log';
import { requestTable, table } from './tables';
import { timeline } from './timeline';

/** With more runs than this, only those that need a look start unfolded. */
const FEW_RUNS = 4;
const MOST_RUNS = 200;
/** Findings past these are a click away, so that the charts stay within reach. */
const OPEN_CARDS = 6;
/** More would be thinner than a few pixels. */
const MOST_BARS = 250;
/** The runs of a page share these out. */
const BARS_ON_A_PAGE = 4000;
const ROWS_ON_A_PAGE = 2000;

/** For each run, the id of the finding that each request's bar leads to. */
type Links = Map<string, Map<number | null, string>>;

function statusMark(run: Run): Markup {
  const status = statusOf(run);
  return markup`<span class="mark ${status}" role="img" aria-label="${status}">${STATUS_MARKS[status]}</span>`;
}

function paintedMarks(marks: string): Markup {
  const classes: Record<string, string> = { '●': 'clean', '✗': 'error', '!': 'warning', '~': 'warning' };
  return markup`${[...marks].map((mark) => (classes[mark] ? markup`<b class="${classes[mark]}">${mark}</b>` : mark))}`;
}

function overview(runs: Run[], id: string): Markup {
  const [search, prefix] = verdictColumns(runs);
  const figures = figureColumns(runs);
  const labels = runs.map(
    (run, index) => markup`<span class="label">${statusMark(run)}<a href="#${id}-${index}">${runLabel(run)}</a></span>`,
  );
  const marks = prefix.map((cell, row) => (row ? markup`<span class="marks">${paintedMarks(cell)}</span>` : cell));
  // The figures come first, to be in view on a phone. Each run's own panel has all its tools.
  const columns = [
    { cells: [labelHeading(runs), ...labels] },
    ...figures.map((cells) => ({ cells, isFigure: true })),
    ...[search, marks, ...toolColumns(runs).slice(0, 1)].map((cells) => ({ cells })),
  ];
  const legend = prefixLegend(prefix);
  const notes = [
    legend && markup`Prefix, by request: ${paintedMarks(legend.replaceAll('  ', ' · '))}`,
    figureLegend(figures),
  ];
  return markup`<div class="panel">${table('Overview', columns)}</div>
${notes.map((note) => note && markup`<p class="aside">${note}</p>`)}`;
}

function linksTo(groups: Folded[], id: string): Links {
  const links: Links = new Map();
  for (const [index, { first, others }] of groups.entries()) {
    if (first.severity === 'info' && !first.allowed) continue;
    for (const finding of [first, ...others]) {
      const ofRun = ensure(links, runKey(finding), () => new Map());
      ensure(ofRun, finding.request, () => `${id}-finding-${index}`);
    }
  }
  return links;
}

function findingCards(groups: Folded[], id: string): Content {
  if (!groups.length) return undefined;
  const card = (group: Folded): Markup => findingCard(group, `${id}-finding-${groups.indexOf(group)}`);
  const serious = groups.filter((group) => group.first.severity !== 'info' || notableDollars(group));
  const open = serious.slice(0, OPEN_CARDS);
  const closed = groups.filter((group) => !open.includes(group));
  const isHarmless = serious.length === open.length;
  const kinds = tally(closed.flatMap(({ first, others }) => [first, ...others]));
  const title = isHarmless ? `Harmless or allowed (${closed.length})` : `Further findings: ${kinds}`;
  return markup`<h3>Findings</h3>${open.map(card)}
${closed.length > 0 && markup`<details class="more${!isHarmless && ' serious'}"><summary>${title}</summary>${closed.map(card)}</details>`}`;
}

function runPanel(run: Run, id: string, links: Links, runsOnPage: number): Markup {
  const isOpen = runsOnPage <= FEW_RUNS || statusOf(run) !== 'clean';
  const facts = `${counted(run.requests.length, 'request')} · ${tally(run.findings)}`;
  return markup`<details class="panel run"${isOpen && markup` open`}>
<summary>${statusMark(run)}<h4>${runLabel(run)}</h4><span class="aside">${facts}</span></summary>
<div class="inside" id="${id}">
${timeline(run, links.get(runKey(run)), Math.min(MOST_BARS, Math.ceil(BARS_ON_A_PAGE / runsOnPage)))}
${requestTable(run, Math.ceil(ROWS_ON_A_PAGE / runsOnPage))}
</div></details>\n`;
}

/** Too long for a bar for each request, or in files that have no numbering in common. */
function isChartedOverTime({ kind, runs }: Section): boolean {
  return kind === 'log' && (runs.length > 1 || runs.some(({ requests }) => requests.length > MOST_BARS));
}

function sectionOf(section: Section, id: string, shown: Set<Run>, mostCards: number): Markup {
  const { kind, title, runs } = section;
  const allGroups = fold(findingsOf(section));
  const groups = worthShowing(allGroups, mostCards);
  const links = linksTo(groups, id);
  const own = runs.filter((run) => shown.has(run));
  const panels = worstFirst(own).map((run) => runPanel(run, `${id}-${own.indexOf(run)}`, links, shown.size));
  const top =
    kind === 'log'
      ? markup`<p class="aside">${[describeTraffic(section), ...logNotes(runs)].join(' · ')}</p>${totals(runs)}`
      : [kind === 'recordings' && totals(runs), own.length > 0 && overview(own, id)];
  return markup`<section><h2>${title}</h2>
${top}
${findingCards(groups, id)}${leftOut(allGroups.length - groups.length)}
${kind === 'log' && agentTable(runs)}
${isChartedOverTime(section) ? overTime(runs) : own.length > 0 && markup`<h3>Requests</h3>${panels}`}</section>\n`;
}

export function checkSections({ runs }: Report): Content {
  const sections = sectionsOf(runs);
  const candidates = sections.flatMap((section) => (isChartedOverTime(section) ? [] : section.runs));
  const listed = runsWorthListing(candidates, MOST_RUNS, MOST_RUNS);
  const shown = new Set(listed);
  const drawn = sections.filter((it) => it.kind !== 'targets' || it.runs.some((run) => shown.has(run)));
  const mostCards = Math.max(OPEN_CARDS, Math.ceil(MOST_CARDS / drawn.length));
  const unlisted = describeUnlisted(candidates, listed);
  return [
    drawn.map((section, index) => sectionOf(section, `run-${index}`, shown, mostCards)),
    unlisted && markup`<p class="aside">Not listed: ${unlisted}.</p>`,
  ];
}
