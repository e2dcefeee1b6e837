// One page with no script, which loads nothing. Links and <details> give it all that the keyboard needs.
import type { Unreadable } from '../../check/report';
import type { DiffReport } from '../../diff/report';
import { describePlace } from '../../support/input-error';
import { billHeading, billMoves } from '../bill-moves';
import { changesByRun, fold, resolvedIn, type ShownFinding } from '../groups';
import { type Content, Markup, markup } from '../markup';
import type { AnyReport } from '../reporter';
import { summarise } from '../summary';
import { capped, changeCard, findingCard, MOST_CARDS } from './cards';
import { checkSections } from './check';
import { STYLES } from './styles';

const MOST_RUNS = 200;

function diffSections(report: DiffReport): Content {
  const findings = (title: string, own: ShownFinding[]): Content => {
    const cards = capped(fold(own), MOST_CARDS, (group) => findingCard(group));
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
