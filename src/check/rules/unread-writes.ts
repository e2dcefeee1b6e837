// The cause of `cache-unused` that only a whole stream shows: caching costs more than it saves, and nothing else says why.
import { groupBy, sumOf } from '../../support/collections';
import { formatNumber } from '../../support/text';
import type { AgentLedger, FirstWrite } from '../agent-ledger';
import { costOf } from '../findings';
import { markerName } from './break-advice';
import type { Draft } from './finding';

/** Fewer conversations may well be a test, whose last writes are never read either. */
const FEWEST_CONVERSATIONS = 5;
/** A program may well have a few agents that it calls once. */
const FEWEST_ONE_OFFS = 10;

export interface UnreadWrites {
  draft: Draft<'unread-writes'>;
  wasters: [AgentLedger, ...AgentLedger[]];
}

/** `ledgers` has one agent, or many that were each met once. */
function findingFor(ledgers: [AgentLedger, ...AgentLedger[]]): UnreadWrites {
  const { number, prompt, price } = ledgers[0].firstWrite as FirstWrite;
  const isOneAgent = ledgers.length === 1;
  const conversations = sumOf(ledgers, (it) => it.conversations);
  const written = formatNumber(sumOf(ledgers, (it) => it.written));
  const read = formatNumber(sumOf(ledgers, (it) => it.read));
  const writer = isOneAgent
    ? 'This agent'
    : `${formatNumber(conversations)} conversations, each with a prompt of its own,`;
  const put = prompt.cache.writes === 'at-markers' ? 'Put' : 'Set prompt_cache_options.mode to "explicit", and put';
  const draft: UnreadWrites['draft'] = {
    cause: 'unread-writes',
    subject: prompt.model,
    severity: 'warning',
    pointer: '',
    message: `${writer} wrote ${written} tokens to the cache and read ${read}, so caching costs more than it saves.`,
    fix: `${put} ${markerName(prompt)} only on what later requests send again${isOneAgent ? '' : ', and send that first'}.`,
    request: number,
    agent: isOneAgent ? ledgers[0].agent : undefined,
    count: conversations,
    conversations,
    cost: costOf(
      sumOf(ledgers, (it) => it.surcharge),
      conversations,
      price,
    ),
  };
  return { draft, wasters: ledgers };
}

export function unreadWrites(ledgers: AgentLedger[]): UnreadWrites[] {
  const wasteful = ledgers.filter(({ firstWrite, surcharge, hasLosses }) => firstWrite && surcharge > 0 && !hasLosses);
  // A system text that is mostly retrieved or personal text makes each conversation an agent of its own.
  const oneOffs = groupBy(
    wasteful.filter(({ conversations }) => conversations === 1),
    (it) => it.firstWrite?.prompt.model,
  );
  return [
    ...wasteful.filter(({ conversations }) => conversations >= FEWEST_CONVERSATIONS).map((it) => findingFor([it])),
    ...[...oneOffs.values()].filter(({ length }) => length >= FEWEST_ONE_OFFS).map(findingFor),
  ];
}
