// A table for each scenario, over all of its targets.
import type { ChalkInstance } from 'chalk';
import { savesEnough, writtenIn } from '../../cost/choose';
import type { Layout } from '../../cost/report';
import { groupBy } from '../../support/collections';
import { listed } from '../../support/text';
import { clipStart, wrap } from '../text/layout';
import { difference, dollars, layoutTable, PROBLEM_WORDS, problemCell, usageCells } from './table';

const CONVERSATIONS = 1000;
const LONGEST_TARGET = 60;
const HEADING = ['target', 'layout', 'trips', 'tokens', 'cached', 'cold', 'warm', ''];
const LEGEND =
  'Predicted input. Round trips and tokens are for one conversation, and dollars for 1,000: cold if each starts with an empty cache, warm if it finds its tools and system text there.';

const perThousand = (usd: number | null | undefined): string => dollars(usd && usd * CONVERSATIONS);

function cellsOf(layout: Layout): string[] {
  const { target, bill, warm_usd } = layout;
  const money = [perThousand(bill.usd), perThousand(warm_usd)];
  return [clipStart(target, LONGEST_TARGET), layout.layout, ...usageCells(layout), ...money, problemCell(layout)];
}

/** Where traffic keeps the cache warm, a long list of tools is cheap to carry, and another layout may win. */
function caveat(chosen: Layout, layouts: Layout[]): string {
  const usable = layouts.filter(({ problems }) => !problems.length);
  const rivalWhen = (state: string, usdOf: (layout: Layout) => number): string => {
    const [rival] = usable.filter((it) => savesEnough(usdOf(it), usdOf(chosen))).sort((a, b) => usdOf(a) - usdOf(b));
    return rival ? `; ${state}, ${rival.layout} costs ${difference(usdOf(rival), usdOf(chosen))}` : '';
  };
  return rivalWhen('warm', ({ warm_usd }) => warm_usd ?? 0) || rivalWhen('only cold', ({ bill }) => bill.usd ?? 0);
}

/** One paragraph for each change, with the targets that it suits. */
function adviceLines(layouts: Layout[], style: ChalkInstance): string[] {
  const byTarget = groupBy(layouts, ({ target }) => target);
  const chosen = layouts.filter(({ recommended }) => recommended);
  return [...groupBy(chosen, ({ layout }) => layout).values()].flatMap((alike) => {
    const [{ layout, change }] = alike;
    const effects = alike.map((it) => {
      const own = byTarget.get(it.target) as Layout[];
      const written = writtenIn(own);
      const saving =
        it.bill.usd === written.bill.usd
          ? 'the price of as-written'
          : `${difference(it.bill.usd, written.bill.usd)} than as written`;
      const ruledOut =
        written.problems.map(({ kind }) => `, which ${kind === 'refused' ? 'is refused' : PROBLEM_WORDS[kind]}`)[0] ??
        '';
      return `${it.target}${change ? `: ${saving}${ruledOut}` : ''}${caveat(it, own)}`;
    });
    const title = change ? `Use ${layout}. ${change}` : 'Keep it as written.';
    return [...wrap(title, 0, 2).map((line) => style.bold(line)), ...effects.flatMap((it) => wrap(it, 2, 2))];
  });
}

function avoidableLines(layouts: Layout[]): string[] {
  const losing = layouts.filter(({ layout, bill }) => layout === 'as-written' && bill.avoidable_usd);
  const amounts = losing.map(({ target, bill }) => `${perThousand(bill.avoidable_usd)} on ${target}`);
  return amounts.length
    ? wrap(`As written, findings cost ${listed(amounts)}. "wirecheck simulate" shows them.`, 0, 2)
    : [];
}

function problemLines(layouts: Layout[]): string[] {
  const problems = layouts.flatMap((layout) =>
    layout.problems.map(({ kind, message }) => ({ layout, text: `${PROBLEM_WORDS[kind]}: ${message}` })),
  );
  return [...groupBy(problems, ({ text }) => text)].flatMap(([text, found]) => {
    const names = listed(found.map(({ layout }) => `${layout.target} ${layout.layout}`));
    return wrap(`✗ ${names} ${text}`, 0, 2);
  });
}

function warmLines(layouts: Layout[]): string[] {
  return [...groupBy(layouts, ({ warm_needs }) => warm_needs)].flatMap(([marker, own]) => {
    const targets = listed([...new Set(own.map(({ target }) => target))]);
    const text = `On ${targets}, warm needs a ${marker} at the end of the tools and system text. The simulated requests have none there.`;
    return marker ? wrap(text, 0, 2) : [];
  });
}

export function scenarioLines(everyLayout: Layout[], style: ChalkInstance, verbose: boolean): string[] {
  const tables = [...groupBy(everyLayout, ({ source }) => source)].flatMap(([source, layouts]) => {
    const shown = layouts.filter(({ layout, change }) => verbose || change || layout === 'as-written');
    const alike = new Set(layouts.filter((it) => !shown.includes(it)).map(({ layout }) => layout));
    const title = alike.size === 1 ? `${source}  (as written, it is ${[...alike][0]})` : source;
    const rows = shown.map((layout): [Layout, string[]] => [layout, cellsOf(layout)]);
    const sentences = [...adviceLines(layouts, style), ...avoidableLines(layouts), ...problemLines(shown)];
    return [
      ...wrap(title, 0, 2).map((line) => style.bold(line)),
      ...layoutTable(HEADING, rows, 2, style),
      '',
      ...(sentences.length ? [...sentences, ''] : []),
    ];
  });
  return [...tables, ...wrap(LEGEND, 0, 2), ...warmLines(everyLayout)];
}
