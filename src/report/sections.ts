// How a report for people is divided: the targets of each scenario, each log, and then all other recordings.
import { dirname, sep } from 'node:path';
import type { AgentRow, Run } from '../check/report';
import { groupBy, sharedLength, sumOf } from '../support/collections';
import { counted } from '../support/text';
import { type Total, totalOf } from './money';

export interface Section {
  /** A `log` is one stream of traffic, in one file or many. The other kinds have a row for each run. */
  kind: 'targets' | 'log' | 'recordings';
  title: string;
  runs: Run[];
}

/** An agent, over all the files of a log. */
export interface Agent extends Omit<AgentRow, 'bill'> {
  bill: Total;
}

/** Such as `logs/ (24 files)`. */
function logTitle(runs: [Run, ...Run[]]): string {
  if (runs.length === 1) return runs[0].source;
  const folders = runs.map(({ source }) => dirname(source).split(sep));
  const common = folders.reduce((shared, folder) => shared.slice(0, sharedLength(shared, folder)));
  return `${common.length ? common.join(sep) : '.'}${sep} (${counted(runs.length, 'file')})`;
}

export function sectionsOf(runs: Run[]): Section[] {
  const scenarios = groupBy(
    runs.filter(({ target }) => target !== null),
    ({ source, origin }) => (origin ? `${source} (${origin})` : source),
  );
  const recordings = runs.filter(({ target }) => target === null);
  const streams = [...groupBy(recordings, (run) => run.stream ?? run).values()];
  // A report that 0.1.0 stored has no bill to open with.
  const isLog = ([{ stream, bill }]: [Run, ...Run[]]): boolean =>
    stream !== undefined || (streams.length === 1 && bill !== undefined);
  const apart = streams.filter((stream) => !isLog(stream)).flat();
  return [
    ...[...scenarios].map(([title, own]): Section => ({ kind: 'targets', title, runs: own })),
    ...streams.filter(isLog).map((own): Section => ({ kind: 'log', title: logTitle(own), runs: own })),
    ...(apart.length ? [{ kind: 'recordings', title: counted(apart.length, 'recording'), runs: apart } as const] : []),
  ];
}

/** The dearest first. */
export function agentsOf(log: Run[]): Agent[] {
  const rows = log.flatMap(({ agents = [] }) => agents);
  return [...groupBy(rows, ({ agent }) => agent).values()]
    .map((own) => ({
      ...own[0],
      requests: sumOf(own, ({ requests }) => requests),
      conversations: sumOf(own, ({ conversations }) => conversations),
      bill: totalOf(own.map(({ bill }) => bill)),
    }))
    .sort((a, b) => (b.bill.usd ?? 0) - (a.bill.usd ?? 0) || b.bill.input - a.bill.input);
}

export function describeTools({ tools }: Agent): string {
  return tools.join(', ') || 'no tools';
}

/** A name would have to come from the prompt, which a redacted report must not quote. */
export function describeAgent(agent: Agent): string {
  return `agent ${agent.agent} (${agent.model}; ${describeTools(agent)})`;
}

/** Such as `156,371 requests, 20,000 conversations, 4 agents`. */
export function describeTraffic({ kind, runs }: Section): string {
  const requests = counted(
    sumOf(runs, (run) => run.requests.length),
    'request',
  );
  if (kind !== 'log') return requests;
  const agents = agentsOf(runs);
  const conversations = sumOf(agents, (agent) => agent.conversations);
  return `${requests}, ${counted(conversations, 'conversation')}, ${counted(agents.length, 'agent')}`;
}
