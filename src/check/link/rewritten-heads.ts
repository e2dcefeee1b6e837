// A system text that is nearly all retrieved text looks like another agent's in each turn:
//
//   "Context: chains wear…"    question 1
//   "Context: cables stretch…" question 1, answer, question 2
//   "Context: barrels turn…"   question 1, answer, question 2, answer, question 3
//
// What tells it from a side call is that the conversation never comes back. What tells it from a pipeline of agents is
// that the texts never come again, and mostly that a template gives them one first line.

import { ensure } from '../../support/collections';
import type { Section } from '../../wire/section';
import type { CheckedRequest } from '../request';
import type { Agent } from './agents';
import type { Remembered } from './memory';
import { systemTextOf } from './similarity';

/** Each agent of a pipeline is new once, and a pipeline has no more than this after its first two. */
const MOST_STAGES = 5;

/** A shorter first line, such as `# Role`, is as likely a heading that all of a team's prompts have. */
const FIRST_LINE = /^\s*(.{10,})\n/;

function shareFirstLine(a: Section, b: Section): boolean {
  const [one, other] = [a, b].map((system) => FIRST_LINE.exec(systemTextOf(system))?.[1]);
  return one !== undefined && one === other;
}

export class RewrittenHeads {
  /** For each cache: how many such texts it has had, and the one agent that stands for them, so that their faults fold. */
  private readonly byCache = new Map<string, { count: number; agent: Agent }>();

  /** `request` is the first of a new agent, and took over the history of `earlier`. Nothing if it may be what it seems. */
  agentOf({ tools, system, prompt }: CheckedRequest, earlier: Remembered): Agent | undefined {
    const isOtherwiseSame = earlier.request.tools.key === tools.key && earlier.request.prompt.model === prompt.model;
    const hasMovedOnBefore = (earlier.branch.tookOver?.waiting ?? 0) > 0;
    if (!isOtherwiseSame || !hasMovedOnBefore) return undefined;
    const seen = ensure(this.byCache, prompt.cacheName, () => ({ count: 0, agent: earlier.agent }));
    seen.count++;
    return seen.count > MOST_STAGES || shareFirstLine(system, earlier.request.system) ? seen.agent : undefined;
  }
}
