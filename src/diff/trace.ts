// What `diff` keeps of each request of a run.

import type { Run } from '../check/report';
import type { CheckedRequest } from '../check/request';
import type { RequestContext } from '../check/rules/rule';
import type { ToolAccess } from '../check/tools/tool-access';
import type { Scenario } from '../scenario/scenario';
import type { Change } from './report';

export interface TracedRequest {
  request: CheckedRequest;
  access: ToolAccess;
  earlier?: TracedRequest;
  /** How many history blocks it repeats from `earlier`, if it edits none of them. */
  repeats?: number;
}

export class Trace {
  readonly requests: TracedRequest[] = [];
  private readonly bySent = new Map<CheckedRequest, TracedRequest>();

  add({ request, pair, view, repeated }: RequestContext): void {
    const traced = {
      request,
      access: view.access,
      earlier: pair && this.bySent.get(pair.earlier),
      repeats: repeated || undefined,
    };
    this.requests.push(traced);
    this.bySent.set(request, traced);
  }
}

export interface TracedRun {
  run: Run;
  requests: TracedRequest[];
  scenario?: Scenario;
}

export type Aligned = [before: TracedRequest, after: TracedRequest];

/** A change, before it is told which run and request it belongs to. */
export interface Difference extends Pick<Change, 'kind' | 'pointer' | 'message' | 'before' | 'after' | 'words'> {
  /** Equal wherever the same change shows again. */
  identity: string;
}
