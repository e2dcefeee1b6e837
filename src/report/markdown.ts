// GitHub-flavoured Markdown, for a job summary or a comment.
import type { Report, Run } from '../check/report';
import type { Change, DiffReport, WordChange } from '../diff/report';
import { describePlace } from '../support/input-error';
import { counted } from '../support/text';
import { billHeading, billMoves } from './bill-moves';
import {
  changesByRun,
  type Folded,
  findingsOf,
  fold,
  foldBriefly,
  resolvedIn,
  type ShownFinding,
  worthShowing,
} from './groups';
import { describeBriefly, describeImpact, describeOthers, describeRequests, describeScope } from './impact';
import { agentColumns, describeOtherAgents, logNotes } from './log-facts';
import { describeBill, describeUsageCheck, shortDollars } from './money';
import {
  type Column,
  describeUnlisted,
  figureColumns,
  figureLegend,
  labelHeading,
  prefixLegend,
  runsWorthListing,
  statusOf,
  toolColumns,
  verdictColumns,
} from './overview';
import type { AnyReport } from './reporter';
import { agentsOf, describeTraffic, type Section, sectionsOf } from './sections';
import { summarise } from './summary';
import {
  bodyLines,
  describeRemedy,
  describeRequest,
  escapeUnsafe,
  findingTitle,
  runLabel,
  severityWord,
  shorten,
  sidesOf,
} from './wording';

/** Under a comment's 65,536 characters, with room for the user's own; at 3 bytes each, under a summary's 1 MiB too. */
const MOST_CHARACTERS = 60_000;
const LONGEST_TEXT = 600;
const MOST_RUNS = 40;
const MOST_IN_A_LIST = 20;
const MOST_FINDINGS = 50;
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
  const where = [location?.line !== undefined && `At ${describePlace(location)}.`, ...describeOthers(group)];
  const remedy = describeRemedy(first);
  return joined('\n\n', [
    joined('<br>', [
      joined(' · ', [
        title,
        group.usd > 0 && `**${plain(shortDollars(group.usd))}**`,
        ...describeScope(group),
        code(runLabel(first)),
        plain(describeRequests(group)),
      ]),
      joined(' ', [pointer && code(pointer), plain(message)]),
    ]),
    fencedSides(first),
    joined('<br>', [
      plain(describeImpact(group).join(' ')),
      remedy && plain(remedy),
      where.some(Boolean) &&
        `<sub>${joined(
          '<br>',
          where.map((line) => line && plain(line)),
        )}</sub>`,
    ]),
  ]);
}

function briefLine(group: Folded): string {
  const { first } = group;
  return `${severityWord(first)} ${plain(findingTitle(first) + describeBriefly(group))}`;
}

function findingBlocks(findings: ShownFinding[]): Block[] {
  const serious = fold(findings.filter(({ severity }) => severity !== 'info'));
  // Dear warnings come before cheap errors, but must not use up their room.
  const ordered = new Set([...worthShowing(serious, MOST_FINDINGS), ...serious]);
  return [
    ...[...ordered].map((group) => () => findingBlock(group)),
    ...list(foldBriefly(findings.filter(({ severity }) => severity === 'info')), briefLine),
  ];
}

/** Cells are Markdown already. Those of `figures` are set to the right. */
function table(before: Column[], figures: Column[], after: Column[] = []): string {
  const columns = [...before, ...figures, ...after];
  const rules = columns.map((column) => (figures.includes(column) ? '---:' : '---'));
  const [heading = [], ...rows] = (columns[0] ?? []).map((_, row) => columns.map((cells) => cells[row]));
  return [heading, rules, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function plainColumns(columns: Column[]): Column[] {
  return columns.map((cells) => cells.map(plain));
}

function smallPrint(notes: (string | undefined)[]): string {
  const lines = notes.flatMap((note) => (note ? plain(note) : []));
  return lines.length ? `<sub>${lines.join('<br>')}</sub>` : '';
}

function runTable(all: Run[]): string {
  const runs = runsWorthListing(all, MOST_RUNS, MOST_RUNS);
  const [verdicts, figures] = [verdictColumns(runs), figureColumns(runs)];
  const names = [
    ['', ...runs.map((run) => ICONS[statusOf(run)])],
    [labelHeading(runs), ...runs.map((run) => code(shorten(runLabel(run), 200)))],
  ];
  const [unlisted, legend] = [describeUnlisted(all, runs), prefixLegend(verdicts[1])];
  return joined('\n\n', [
    runs.length > 0 &&
      table([...names, ...plainColumns(verdicts)], plainColumns(figures), plainColumns(toolColumns(runs))),
    unlisted && `Not listed: ${unlisted}.`,
    smallPrint([legend && `Prefix, by request: ${legend.replaceAll('  ', ' · ')}`, figureLegend(figures)]),
  ]);
}

function agentTable(log: Run[]): string {
  const agents = agentsOf(log);
  const columns = plainColumns(agentColumns(agents.slice(0, MOST_IN_A_LIST)));
  const others = describeOtherAgents(agents.slice(MOST_IN_A_LIST));
  return joined('\n\n', [
    agents.length > 1 && table(columns.slice(0, 3), columns.slice(3)),
    others && `Not listed: ${others}.`,
    smallPrint(logNotes(log)),
  ]);
}

function overview(it: Section): string {
  const bill = it.kind !== 'targets' && describeBill(it.runs);
  return joined('\n\n', [
    bill && joined('<br>', [`**${plain(bill)}**`, describeTraffic(it), describeUsageCheck(it.runs)]),
    it.kind === 'log' ? agentTable(it.runs) : runTable(it.runs),
  ]);
}

function section(title: string, blocks: Block[]): Block[] {
  return title && blocks.length ? [() => `### ${plain(title)}`, ...blocks] : blocks;
}

/** Sources with errors come first, in case the room runs out. */
function checkBlocks({ runs }: Report): Block[] {
  const failing = (it: Section): number => Number(it.runs.some((run) => statusOf(run) === 'error'));
  return sectionsOf(runs)
    .sort((a, b) => failing(b) - failing(a))
    .flatMap((it) => section(it.title, [() => overview(it), ...findingBlocks(findingsOf(it))]));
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
  let text = `## ${report.ok ? ICONS.clean : ICONS.error} wirecheck\n\n${plain(summarise(report))}\n`;
  for (const block of blocks) {
    const next = `\n${block()}\n`;
    if (text.length + next.length > MOST_CHARACTERS)
      return `${text}\n**The rest is left out, to fit GitHub's limits.** The JSON report has everything.\n`;
    text += next;
  }
  return text;
}
