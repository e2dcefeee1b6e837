// The bill of a run and of each agent in it, and what the run could not judge.
import { ensure } from '../support/collections';
import { BillTotal } from './cache/bill';
import type { AgentRow, Coverage, RequestRow, Run } from './report';
import { isFirstRequest } from './request';
import type { Examined } from './request-stream';

const MOST_TOOLS_NAMED = 3;

export class RunTotals {
  private readonly bill = new BillTotal();
  private readonly agents = new Map<number, Omit<AgentRow, 'bill'> & { bill: BillTotal }>();
  private readonly coverage: Coverage = { shared_starts: 0, unlinked: 0, reads_at_most: false };

  /** `live` says that `run` started the agent. There a request with no step is a side call, which goes on from nothing. */
  constructor(private readonly live: boolean) {}

  add({ request, peer, placement, outcome: { charge } }: Examined, row: RequestRow, usd: number | undefined): void {
    const { agent, link, opensConversation, takesOver } = placement;
    const totals = ensure(this.agents, agent.number, () => ({
      agent: agent.number,
      model: row.model,
      tools: agent.head.tools.blocks.slice(0, MOST_TOOLS_NAMED).flatMap(({ name }) => name ?? []),
      requests: 0,
      conversations: 0,
      bill: new BillTotal(),
    }));
    totals.requests++;
    totals.conversations += Number(opensConversation && !takesOver);
    totals.bill.add(charge, usd);
    this.bill.add(charge, usd);
    const { coverage } = this;
    if (peer && !link) coverage.shared_starts++;
    const isSideCall = this.live && request.step === undefined;
    if (!link && !isSideCall && !isFirstRequest(request)) coverage.unlinked++;
    if (charge.basis !== 'reported' && charge.read && request.prompt.cache.oftenMisses) coverage.reads_at_most = true;
  }

  addAvoidable(agent: number, usd: number): void {
    this.bill.addAvoidable(usd);
    this.agents.get(agent)?.bill.addAvoidable(usd);
  }

  toFields(): Pick<Run, 'bill' | 'agents' | 'coverage'> {
    const agents = [...this.agents.values()].map((totals) => ({ ...totals, bill: totals.bill.toBill() }));
    return { bill: this.bill.toBill(), agents, coverage: this.coverage };
  }
}
