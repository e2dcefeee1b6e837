// The forecasts for every agent of one stream. They are fed while it is checked, so a log is read only once.
import type { Run } from '../check/report';
import type { RequestContext } from '../check/rules/rule';
import { ensure, groupBy } from '../support/collections';
import { AgentForecast } from './agent-forecast';
import type { PlanCaches } from './marker-plans';
import type { Layout } from './report';

export class StreamForecast {
  private readonly agents = new Map<string, AgentForecast>();
  private readonly caches: PlanCaches = new Map();

  /** An agent that uses several models has a forecast for each, as their prices and lifetimes differ. */
  add(context: RequestContext): void {
    const { agent, model } = context.row;
    ensure(this.agents, `${agent} ${model}`, () => new AgentForecast(context, this.caches)).add(context);
  }

  /** The layouts of each agent. `runs` are those of the stream's files. */
  layouts(runs: [Run, ...Run[]]): Layout[][] {
    const [{ source, stream, target }] = runs;
    const findings = groupBy(
      runs.flatMap((run) => run.findings),
      ({ agent }) => agent,
    );
    const rows = groupBy(
      runs.flatMap((run) => run.agents ?? []),
      ({ agent }) => agent,
    );
    return [...this.agents.values()].map((forecast) => {
      const { agent, model } = forecast;
      const names = {
        source: stream ?? source,
        target: target ?? model,
        agent,
        model,
        tools: rows.get(agent)?.[0].tools,
      };
      return forecast.layouts({ ...names, findings: findings.get(agent) ?? [] });
    });
  }

  notes(): string[] {
    const marked = [...this.agents.values()].filter(({ trials }) => trials);
    const notes: string[] = [];
    if (marked.some(({ hasTimes }) => !hasTimes))
      notes.push('Requests with no time never find an entry expired, so a longer lifetime cannot pay for them.');
    if (marked.some(({ holdsHistory }) => holdsHistory))
      notes.push('Markers are not tried for an agent whose history the server holds.');
    return notes;
  }
}
