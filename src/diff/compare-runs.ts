// What differs between two runs. Each change is reported once, where it first shows.
import { DEFAULT_SEARCH_TOOL } from '../scenario/scenario';
import { counted } from '../support/text';
import type { Block } from '../wire/block';
import { alignRequests } from './align';
import { BlockTokens } from './block-token';
import { byteChange, EnvelopeComparer } from './envelope-changes';
import { compareFindings } from './finding-changes';
import type { Change, DiffReport } from './report';
import { HistoryComparer, systemChange } from './text-changes';
import { ToolComparer } from './tool-changes';
import type { TracedRun } from './trace';

export type RunDifferences = Pick<DiffReport, 'changes' | 'introduced' | 'resolved'>;

function wholeRunChanges(before: TracedRun, after: TracedRun): Change[] {
  const { source, target, search, requests } = after.run;
  const base = { source, target, request: null, pointer: '', location: { file: source } };
  const changes: Change[] = [];
  if (before.run.search !== search)
    changes.push({ ...base, kind: 'search-mode', message: `Search goes from ${before.run.search} to ${search}.` });
  const saved = before.run.requests.length - requests.length;
  if (saved) {
    const trips = `${counted(Math.abs(saved), 'round trip')} ${saved > 0 ? 'saved' : 'more'}`;
    changes.push({
      ...base,
      kind: 'request-count',
      message: `${counted(requests.length, 'request')} instead of ${before.run.requests.length}: ${trips}.`,
    });
  }
  return changes;
}

/** A new search mode or format rewrites every search and reveal. The first appearances say what that amounts to. */
function searchMachinery(...sides: TracedRun[]): (block: Block) => boolean {
  const functions = sides.map(({ scenario }) => (scenario?.searchTool ?? DEFAULT_SEARCH_TOOL).name);
  return ({ kind, name = '', search, events }) =>
    Boolean(search) ||
    functions.includes(name) ||
    (kind === 'call' && name.startsWith('tool_search')) ||
    (kind !== 'tool' && events !== undefined);
}

export function compareRuns(before: TracedRun, after: TracedRun, exactBytes = false): RunDifferences {
  const { source, target, requests: rows } = after.run;
  const formatOf = ({ requests }: TracedRun): string | undefined => requests[0]?.request.prompt.format;
  const sameFormat = formatOf(before) === formatOf(after);
  const tokens = new BlockTokens(sameFormat);
  const isExplained =
    sameFormat && before.run.search === after.run.search ? () => false : searchMachinery(before, after);
  const pairs = alignRequests(before, after, tokens);
  const envelopes = new EnvelopeComparer(
    before.scenario?.source !== before.run.source || after.scenario?.source !== source,
  );
  const tools = new ToolComparer([before.requests, after.requests], isExplained);
  const histories = new HistoryComparer(tokens, isExplained);
  const lines = new Map(rows.map(({ request, line }) => [request, line]));
  const changes = wholeRunChanges(before, after);
  const reported = new Set<string>();
  const isKnown = (identity: string): boolean => reported.has(identity);

  for (const pair of pairs) {
    const { number: request, step } = pair[1].request;
    const differences = [
      ...envelopes.compare(pair),
      ...tools.compare(pair),
      ...systemChange(pair, isKnown),
      ...histories.compare(pair),
      ...(exactBytes ? byteChange(pair) : []),
    ];
    for (const { identity, kind, ...details } of differences) {
      if (isKnown(identity)) continue;
      reported.add(identity);
      const location =
        step && after.scenario?.source === source
          ? after.scenario.locate(['steps', step - 1])
          : { file: source, line: lines.get(request) };
      changes.push({ kind, source, target, request, step, ...details, location });
    }
  }
  return { changes, ...compareFindings(before, after, pairs) };
}
