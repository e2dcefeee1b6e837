// One page with no script, which loads nothing. Links and <details> give it all that the keyboard needs.
import type { Report, Run, Unreadable } from '../../check/report';
import type { DiffReport } from '../../diff/report';
import { describePlace } from '../../support/input-error';
import { counted } from '../../support/text';
import { billHeading, billMoves } from '../bill-moves';
import { bySource, changesByRun, findingsOf, fold, resolvedIn, type ShownFinding } from '../groups';
import { type Content, Markup, markup } from '../markup';
import {
  describeUnlisted,
  labelHeading,
  prefixLegend,
  runsWorthListing,
  STATUS_MARKS,
  statusOf,
  toolColumns,
  verdictColumns,
  worstFirst,
} from '../overview';
import type { AnyReport } from '../reporter';
import { runLabel, summarise, tally } from '../wording';
import { capped, changeCard, findingCard } from './cards';
import { requestTable } from './requests';
import { STYLES } from './styles';
import { timeline } from './timeline';

/** With more runs than this, only those that need a look start unfolded. */
const FEW_RUNS = 4;
const MOST_RUNS = 200;
const MOST_CARDS = 200;

function statusMark(run: Run): Markup {
  const status = statusOf(run);
  return markup`<span class="mark ${status}" role="img" aria-label="${status}">${STATUS_MARKS[status]}</span>`;
}

function paintedMarks(marks: string): Content {
  const classes: Record<string, string> = { '●': 'clean', '✗': 'error', '!': 'warning', '~': 'warning' };
  return [...marks].map((mark) => (classes[mark] ? markup`<b class="${classes[mark]}">${mark}</b>` : mark));
}

function overview(runs: Run[], id: string): Markup {
  const verdicts = verdictColumns(runs);
  const [, prefix] = verdicts;
  const columns = [...verdicts, ...toolColumns(runs)];
  const rows = runs.map((run, index) => {
    const cells = columns.map((column) => {
      const cell = column[index + 1] ?? '';
      return column === prefix ? markup`<td class="marks">${paintedMarks(cell)}</td>` : markup`<td>${cell}</td>`;
    });
    return markup`<tr><th scope="row">${statusMark(run)}<a href="#${id}-${index}">${runLabel(run)}</a></th>${cells}</tr>\n`;
  });
  const headings = [labelHeading(runs), ...columns.map(([heading]) => heading)];
  const legend = prefixLegend(prefix);
  return markup`<div class="panel scroll" tabindex="0" role="group" aria-label="Overview"><table>
<thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div>
${legend && markup`<p class="aside">Prefix, by request: ${paintedMarks(legend.replaceAll('  ', ' · '))}</p>`}`;
}

function runPanel(run: Run, id: string, open: boolean): Markup {
  const groups = fold(findingsOf([run]));
  const links = new Map<number | null, string>();
  for (const [index, { first, others }] of groups.slice(0, MOST_CARDS).entries()) {
    if (first.severity === 'info' && !first.allowed) continue;
    for (const { request } of [first, ...others]) if (!links.has(request)) links.set(request, `${id}-${index}`);
  }
  const facts = `${counted(run.requests.length, 'request')} · ${tally(run.findings)}`;
  return markup`<details class="panel run"${open && markup` open`}>
<summary>${statusMark(run)}<h3>${runLabel(run)}</h3><span class="aside">${facts}</span></summary>
<div class="inside" id="${id}">
${timeline(run, links)}
${capped(groups, MOST_CARDS, (group, index) => findingCard(group, { id: `${id}-${index}` }))}
${requestTable(run)}
</div></details>\n`;
}

function checkSections({ runs }: Report): Content {
  const shown = runsWorthListing(runs, MOST_RUNS, MOST_RUNS);
  const unlisted = describeUnlisted(runs, shown);
  const sections = bySource(shown).map(([title, own], section) => {
    const id = `run-${section}`;
    const panels = worstFirst(own).map((run) =>
      runPanel(run, `${id}-${own.indexOf(run)}`, shown.length <= FEW_RUNS || statusOf(run) !== 'clean'),
    );
    return markup`<section><h2>${title || 'Recordings'}</h2>\n${own.length > 1 && overview(own, id)}${panels}</section>\n`;
  });
  return [sections, unlisted && markup`<p class="aside">Not listed: ${unlisted}.</p>`];
}

function diffSections(report: DiffReport): Content {
  const findings = (title: string, own: ShownFinding[]): Content => {
    const cards = capped(fold(own), MOST_CARDS, (group) => findingCard(group, { named: true }));
    return own.length > 0 && markup`<section><h2>${title}</h2>\n${cards}</section>\n`;
  };
  const moves = billMoves(report);
  const bills = capped(moves, MOST_RUNS, (line) => markup`<p>${line}</p>`);
  return [
    findings('Introduced', report.introduced),
    moves.length > 0 &&
      markup`<section><h2>${billHeading(report)}</h2><div class="card info">${bills}</div></section>\n`,
    capped(
      changesByRun(report),
      MOST_RUNS,
      ([title, own]) => markup`<section><h2>${title}</h2>\n${capped(own, MOST_CARDS, changeCard)}</section>\n`,
    ),
    findings('Resolved', resolvedIn(report)),
  ];
}

function unreadableSection(unreadable: Unreadable[]): Content {
  const entries = capped(
    unreadable,
    MOST_CARDS,
    (it) => markup`<p><code>${describePlace(it)}</code> ${it.message}</p>\n`,
  );
  return (
    unreadable.length > 0 &&
    markup`<section><h2>Could not be read</h2><div class="card error">${entries}</div></section>`
  );
}

export function htmlReport(report: AnyReport): string {
  const verdict = report.ok ? 'Passed' : report.unreadable.length ? 'Could not check everything' : 'Failed';
  const themes = ['Auto', 'Light', 'Dark'].map(
    (name, index) =>
      markup`<label><input type="radio" name="theme" value="${name}"${!index && markup` checked`}>${name}</label>`,
  );
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>wirecheck: ${verdict}</title>
<style>${new Markup(STYLES)}</style>
</head>
<body>
<header>
<div><p class="aside">wirecheck${'changes' in report && ' diff'}</p>
<h1 class="${report.ok ? 'clean' : 'error'}">${verdict}</h1><p>${summarise(report)}</p></div>
<div class="themes" role="radiogroup" aria-label="Theme">${themes}</div>
</header>
<main>
${unreadableSection(report.unreadable)}
${'changes' in report ? diffSections(report) : checkSections(report)}
</main>
</body>
</html>
`.source;
}
