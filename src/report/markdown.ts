// GitHub-flavoured Markdown, for a job summary or a comment.
import type { Report, Run } from '../check/report';
import type { Change, DiffReport, WordChange } from '../diff/report';
import { describePlace } from '../support/input-error';
import { counted, formatNumber } from '../support/text';
import { billHeading, billMoves } from './bill-moves';
import {
  bySource,
  changesByRun,
  describeOthers,
  type Folded,
  findingsOf,
  fold,
  foldBriefly,
  resolvedIn,
  type ShownFinding,
  timesOf,
} from './groups';
import {
  describeUnlisted,
  labelHeading,
  prefixLegend,
  runsWorthListing,
  statusOf,
  toolColumns,
  verdictColumns,
} from './overview';
import type { AnyReport } from './reporter';
import {
  bodyLines,
  describeImpact,
  describeRemedy,
  describeRequest,
  escapeUnsafe,
  findingTitle,
  runLabel,
  severityWord,
  shorten,
  sidesOf,
  summarise,
} from './wording';

/** Under a comment's 65,536 characters, with room for the user's own; at 3 bytes each, under a summary's 1 MiB too. */
const MOST_CHARACTERS = 60_000;
const LONGEST_TEXT = 600;
const MOST_RUNS = 40;
const MOST_IN_A_LIST = 20;
const LINES_IN_A_FENCE = 80;
const ICONS = { error: '❌', warning: '⚠️', info: 'ℹ️', clean: '✅' };

/** Blocks are written only as far as there is room. */
type Block = () => string;

function plain(text: string): string {
  return (
    escapeUnsafe(shorten(text, LONGEST_TEXT))
      .replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])|:(?=[/:])|(?<=www)\./gi, '\\$&')
      // GitHub links mentions and issue numbers even when they are escaped. A zero-width space stops that.
      .replace(/[@#]/g, '$&&#8203;')
  );
}

function code(text: string): string {
  return `<code>${plain(text)}</code>`;
}

function markedWords(words: WordChange[]): string {
  const tags = { added: 'ins', removed: 'del' };
  const marked = words
    .slice(0, 3 * MOST_IN_A_LIST)
    .map(({ change, text }) => (change === 'same' ? plain(text) : `<${tags[change]}>${plain(text)}</${tags[change]}>`));
  // The opening tag keeps the text from being read as a list, a heading or a rule.
  return `> <samp>${marked.join('')}${words.length > marked.length ? '…' : ''}</samp>`;
}

/** Each line starts with its sign, so none can close the fence. */
function fencedSides(subject: ShownFinding | Change): string {
  const lines = sidesOf(subject).map(([sign, text]) => `${sign} ${escapeUnsafe(shorten(text, LONGEST_TEXT))}`);
  return lines.length ? ['```diff', ...lines, '```'].join('\n') : '';
}

function joined(separator: string, parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

function list<T>(items: T[], line: (item: T) => string): Block[] {
  const more = items.length > MOST_IN_A_LIST && `- and ${counted(items.length - MOST_IN_A_LIST, 'more', 'more')}`;
  return items.length
    ? [() => joined('\n', [...items.slice(0, MOST_IN_A_LIST).map((it) => `- ${line(it)}`), more])]
    : [];
}

function findingBlock(group: Folded): string {
  const { first } = group;
  const { pointer, message, location } = first;
  const title = `${ICONS[first.resolved ? 'clean' : first.severity]} **${severityWord(first)} ${plain(findingTitle(first))}**`;
  const where = [location?.line !== undefined && `At ${describePlace(location)}.`, describeOthers(group)];
  const remedy = describeRemedy(first);
  return joined('\n\n', [
    joined('<br>', [
      joined(' · ', [title, code(runLabel(first)), plain(describeRequest(first))]),
      joined(' ', [pointer && code(pointer), plain(message)]),
    ]),
    fencedSides(first),
    joined('<br>', [
      plain(describeImpact(first).join(' ')),
      remedy && plain(remedy),
      where.some(Boolean) && `<sub>${plain(joined(' ', where))}</sub>`,
    ]),
  ]);
}

function briefLine(group: Folded): string {
  const { first } = group;
  const count = timesOf(group) > 1 ? ` ×${formatNumber(timesOf(group))}` : '';
  return `${severityWord(first)} ${plain(findingTitle(first))}${count}: ${plain(first.message)}`;
}

function findingBlocks(findings: ShownFinding[]): Block[] {
  const serious = fold(findings.filter(({ severity }) => severity !== 'info'));
  return [
    ...serious.map((group) => () => findingBlock(group)),
    ...list(foldBriefly(findings.filter(({ severity }) => severity === 'info')), briefLine),
  ];
}

function runTable(all: Run[]): string {
  const runs = runsWorthListing(all, MOST_RUNS, MOST_RUNS);
  const verdicts = verdictColumns(runs);
  const columns = [
    ['', ...runs.map((run) => ICONS[statusOf(run)])],
    [labelHeading(runs), ...runs.map((run) => code(shorten(runLabel(run), 200)))],
    ...[...verdicts, ...toolColumns(runs)].map((cells) => cells.map(plain)),
  ];
  const row = (index: number): string => `| ${columns.map((cells) => cells[index]).join(' | ')} |`;
  const table = [row(0), `|${' --- |'.repeat(columns.length)}`, ...runs.map((_, index) => row(index + 1))];
  const [unlisted, legend] = [describeUnlisted(all, runs), prefixLegend(verdicts[1])];
  return joined('\n\n', [
    runs.length > 0 && table.join('\n'),
    unlisted && `Not listed: ${unlisted}.`,
    legend && `<sub>Prefix, by request: ${plain(legend.replaceAll('  ', ' · '))}</sub>`,
  ]);
}

function section(title: string, blocks: Block[]): Block[] {
  return title && blocks.length ? [() => `### ${plain(title)}`, ...blocks] : blocks;
}

/** Sources with errors come first, in case the room runs out. */
function checkBlocks({ runs }: Report): Block[] {
  const failing = ([, own]: [string, Run[]]): number => Number(own.some((run) => statusOf(run) === 'error'));
  return bySource(runs)
    .sort((a, b) => failing(b) - failing(a))
    .flatMap(([title, own]) => section(title, [() => runTable(own), ...findingBlocks(findingsOf(own))]));
}

function changeBlock(change: Change): string {
  const { kind, message, pointer, words } = change;
  return joined('\n\n', [
    joined(' · ', [`**${kind}** ${plain(message)}`, describeRequest(change), pointer && code(pointer)]),
    words?.length ? markedWords(words) : fencedSides(change),
  ]);
}

/** In fences of a few lines each, so that as many fit as there is room for. No line of JSON can close a fence. */
function bodyBlocks(lines: string[]): Block[] {
  return Array.from({ length: Math.ceil(lines.length / LINES_IN_A_FENCE) }, (_, index) => () => {
    const own = lines.slice(index * LINES_IN_A_FENCE, (index + 1) * LINES_IN_A_FENCE);
    return ['```diff', ...own.map((line) => escapeUnsafe(shorten(line, LONGEST_TEXT))), '```'].join('\n');
  });
}

function diffBlocks(report: DiffReport): Block[] {
  return [
    ...section('Introduced', findingBlocks(report.introduced)),
    ...section(billHeading(report), list(billMoves(report), plain)),
    ...changesByRun(report).flatMap(([title, own]) =>
      section(
        title,
        own.map((change) => () => changeBlock(change)),
      ),
    ),
    ...section('Resolved', findingBlocks(resolvedIn(report))),
    ...section('Bodies', bodyBlocks(bodyLines(report))),
  ];
}

export function markdownReport(report: AnyReport): string {
  const unreadable = list(report.unreadable, (it) => `${code(describePlace(it))} ${plain(it.message)}`);
  const blocks = [
    ...section('Could not be read', unreadable),
    ...('changes' in report ? diffBlocks(report) : checkBlocks(report)),
  ];
  let text = `## ${report.ok ? ICONS.clean : ICONS.error} wirecheck\n\n${summarise(report)}\n`;
  for (const block of blocks) {
    const next = `\n${block()}\n`;
    if (text.length + next.length > MOST_CHARACTERS)
      return `${text}\n**The rest is left out, to fit GitHub's limits.** The JSON report has everything.\n`;
    text += next;
  }
  return text;
}
