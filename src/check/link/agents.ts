// Tells the agents in a log apart, by their tools and system text.

import { ensure } from '../../support/collections';
import type { Head } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { withoutRandomIds } from '../compare/culprits';
import type { CheckedRequest } from '../request';
import { sharedEnds, sharedSystemText, systemTextOf, systemWordingOf } from './similarity';
import { WordingIndex } from './wording-index';

/** Stock openings, such as "You are a helpful assistant.", are shorter than this. */
const SHORTEST_TEMPLATE = 48;

const toolNames = new WeakMap<Section, string[]>();

/** Some MCP clients put the id of a connection into each name. */
function namesOf(tools: Section): string[] {
  return ensure(toolNames, tools, () => tools.blocks.map(({ name = '' }) => withoutRandomIds(name)));
}

/** The share of the shorter tool list that is in both. Two empty lists are the same. */
function sharedTools(one: Section, other: Section): number {
  const [a, b] = [namesOf(one), namesOf(other)];
  if (!a.length || !b.length) return Number(a.length === b.length);
  const names = new Set(a);
  return Math.min(1, b.filter((name) => names.has(name)).length / Math.min(a.length, b.length));
}

function sharesMostTools(a: Head, b: Head): boolean {
  return a.tools === b.tools || sharedTools(a.tools, b.tools) > 0.5;
}

/** Most texts that vary do so in one place, which is quicker to see than what their words have in common. */
function differInOnePlace(a: Section, b: Section): boolean {
  if (a.key === b.key) return true;
  const [one, other] = [systemTextOf(a), systemTextOf(b)];
  const [start, end] = sharedEnds(one, other);
  return start + end >= Math.max(one.length, other.length) / 2;
}

/** Most of the shorter tool list, and most of the system text, is in both. */
export function isSameAgent(a: Head, b: Head): boolean {
  if (!sharesMostTools(a, b)) return false;
  return differInOnePlace(a.system, b.system) || sharedSystemText(a.system, b.system).ofLonger > 0.5;
}

/** `later` has a system text of its own and none of the tools, as a title, a guard or a router has. */
export function isOtherAgent(earlier: Head, later: Head): boolean {
  const hadTools = earlier.tools.blocks.length > 0;
  if (hadTools && sharedTools(earlier.tools, later.tools) > 0) return false;
  if (!later.system.blocks.length) return false;
  if (!earlier.system.blocks.length) return hadTools;
  if (Math.max(...sharedEnds(systemTextOf(earlier.system), systemTextOf(later.system))) >= SHORTEST_TEMPLATE)
    return false;
  return sharedSystemText(earlier.system, later.system).ofShorter <= 0.5;
}

/**
 * Where only one of the two has a system text, the heads cannot tell a side call from a prompt that gained or lost its
 * instructions. Another model and none of the tools can.
 */
export function isSideCall(earlier: CheckedRequest, later: CheckedRequest): boolean {
  if (earlier.prompt.model === later.prompt.model) return false;
  const sharesTools = earlier.tools.blocks.length > 0 && sharedTools(earlier.tools, later.tools) > 0;
  return !sharesTools && !earlier.system.blocks.length !== !later.system.blocks.length;
}

/** A whole log has a few too: a test that starts from a stored history, or a conversation from the day before. */
const FEWEST_GAPS = { count: 3, share: 0.01 };

export class Agent {
  /** Its conversations do not all open with one head, so a head that differs may be another user's. */
  variesByConversation = false;
  requests = 0;
  private followUps = 0;
  private gaps = 0;
  private openingSignature: number | undefined;
  private readonly strangers = new WeakMap<Agent, boolean>();

  /** `head` is the first that the agent was seen with, and `number` counts agents from 1. */
  constructor(
    readonly head: Head,
    readonly number: number,
  ) {}

  opensWith({ tools, system }: Head): void {
    const signature = tools.signature - system.signature;
    this.openingSignature ??= signature;
    this.variesByConversation ||= signature !== this.openingSignature;
  }

  /** Counts a request with a model turn. It shows a gap if it came with no predecessor, or skipped a turn. */
  goesOn(showsGap: boolean): void {
    this.followUps++;
    this.gaps += Number(showsGap);
  }

  /** The log keeps only some of the agent's requests. */
  get hasGaps(): boolean {
    return this.gaps >= FEWEST_GAPS.count && this.gaps >= FEWEST_GAPS.share * this.followUps;
  }

  /** Whether a request of this agent can never go on from one of `earlier`. */
  isStrangerTo(earlier: Agent): boolean {
    return earlier !== this && ensure(this.strangers, earlier, () => isOtherAgent(earlier.head, this.head));
  }
}

/** How many of the latest agents are tried first, and then how many of those that are worded most like the head. */
const MOST_TRIED = { latest: 16, alike: 3 };

/** An agent with no words in its system text is found by its tools. */
function samplesOf({ tools, system }: Head): number[] {
  const { samples } = systemWordingOf(system);
  return samples.length ? samples : [tools.signature];
}

export class Agents {
  private count = 0;
  /** The latest first. */
  private readonly recent: Agent[] = [];
  private readonly index = new WordingIndex<Agent>();
  /** Agents enter the index only once it is asked, which a run with one agent never does. */
  private readonly unlisted = new Set<Agent>();
  private readonly known = new WeakMap<Section, WeakMap<Section, Agent>>();

  of({ tools, system }: Head): Agent {
    const byTools = ensure(this.known, system, () => new WeakMap());
    return ensure(byTools, tools, () => this.find({ tools, system }));
  }

  private find(head: Head): Agent {
    const { recent } = this;
    const near = recent.find((it) => sharesMostTools(it.head, head) && differInOnePlace(it.head.system, head.system));
    const agent = near ?? this.byWording(head) ?? new Agent(head, ++this.count);
    if (!recent.includes(agent) && recent.unshift(agent) > MOST_TRIED.latest) recent.pop();
    this.unlisted.add(agent);
    return agent;
  }

  private byWording(head: Head): Agent | undefined {
    if (!this.count) return undefined;
    for (const agent of this.unlisted)
      this.index.add(agent, samplesOf(agent.head), agent.head.tools.size + agent.head.system.size);
    this.unlisted.clear();
    const alike = this.index.alike(samplesOf(head)).filter((it) => sharesMostTools(it.head, head));
    return alike.slice(0, MOST_TRIED.alike).find((it) => isSameAgent(it.head, head));
  }
}
