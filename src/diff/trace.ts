// What `diff` keeps of each request of a run.

import type { Run } from '../check/report';
import type { CheckedRequest } from '../check/request';
import type { RequestContext } from '../check/rules/rule';
import type { ToolAccess } from '../check/tools/tool-access';
import type { Scenario } from '../scenario/scenario';
import type { Capture } from '../wire/capture';
import type { Change } from './report';

export interface TracedRequest {
  request: CheckedRequest;
  /** In the order of judging, which puts a request after the one that it continues. */
  position: number;
  access: ToolAccess;
  script?: string;
  /** The request whose whole history it repeats unedited, and how many blocks that is. */
  extends?: { earlier: TracedRequest; blocks: number };
}

export class Trace {
  readonly requests: TracedRequest[] = [];
  private readonly traced = new Map<CheckedRequest, TracedRequest>();

  add({ request, pair, view, repeated }: RequestContext, { script }: Capture): void {
    const earlier = repeated && pair ? this.traced.get(pair.earlier) : undefined;
    const traced: TracedRequest = {
      request,
      position: this.requests.length,
      access: view.access,
      script,
      extends: earlier && { earlier, blocks: repeated },
    };
    this.requests.push(traced);
    this.traced.set(request, traced);
  }
}

export interface TracedRun {
  run: Run;
  requests: TracedRequest[];
  scenario?: Scenario;
}

export function isSimulated({ scenario, run }: TracedRun): boolean {
  return scenario?.source === run.source;
}

export type Aligned = [before: TracedRequest, after: TracedRequest];

/** A change, before it is told which run and request it belongs to. */
export interface Difference extends Pick<Change, 'kind' | 'pointer' | 'message' | 'before' | 'after' | 'words'> {
  /** Equal wherever the same change shows again. */
  identity: string;
  /** The tool whose definition is new or edited. */
  tool?: string;
}

/** The name of every tool that any of the requests holds. */
export function toolsSentIn(requests: TracedRequest[]): Set<string> {
  const offers = new Set(requests.map(({ access }) => access));
  return new Set([...offers].flatMap((access) => [...access.keys()]));
}
