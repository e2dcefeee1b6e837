// Checks what the provider served: the bytes with the ordinary rules, and the rest against the script.

import type { Draft } from '../../check/rules/finding';
import type { RequestContext } from '../../check/rules/rule';
import { extraRequest, notOffered, refusedRequest, toolError } from '../../check/rules/script-mismatch';
import { RunChecker } from '../../check/run-checker';
import type { Scenario } from '../../scenario/scenario';
import { addIfNew } from '../../support/collections';
import type { Capture } from '../../wire/capture';
import { PieceStore } from '../../wire/pieces';
import type { ScriptedTurn } from './director';
import type { Served } from './provider';
import { belongsTo } from './request-role';

function mismatchesIn({ reply, step, awaited = [] }: ScriptedTurn, context: RequestContext): Draft[] {
  if (!reply) return [extraRequest(context)];
  if (step === undefined) return [];
  const failures = context.request.prompt.history.blocks.flatMap((block, index) => {
    // Gemini may pair by name alone.
    const call = block.failed && awaited.find((it) => (block.callId ? belongsTo(block, it) : block.name === it.name));
    return call ? toolError(call.name, index, context) : [];
  });
  const found = reply.parts.flatMap((part) =>
    part.kind === 'server-search' ? part.finds.map(({ name }) => name) : [],
  );
  const unavailable = reply.parts.flatMap((part) => {
    const isReady =
      part.kind !== 'call' || found.includes(part.name) || context.view.access.get(part.name)?.state === 'callable';
    return isReady ? [] : notOffered(part.name, Number.parseInt(part.id, 10), context);
  });
  return [...failures, ...unavailable];
}

export class Judge {
  readonly refusals = new Set<string>();
  private started: { checker: RunChecker; target: string } | undefined;
  private readonly waiting: Served[] = [];
  private readonly reported = new Set<string>();

  constructor(
    private readonly scenario: Scenario,
    private readonly exactBytes: boolean | undefined,
    private readonly record: (capture: Capture) => void,
  ) {}

  add(served: Served): void {
    if (served.refusal) this.refusals.add(served.refusal.message);
    this.waiting.push(served);
  }

  /** The run is named after its first scripted request, so what comes before that has to wait. */
  catchUp(): void {
    const first = this.waiting.find(({ turn }) => this.started || turn?.step !== undefined);
    if (first) this.flush(first);
  }

  /** The checker with every request in it, or nothing if no generating request came. */
  finish(): RunChecker | undefined {
    this.catchUp();
    const first = this.waiting.find(({ prompt }) => prompt);
    if (first) this.flush(first);
    return this.started?.checker;
  }

  private flush({ prompt }: Served): void {
    const { scenario, exactBytes } = this;
    const { source } = scenario;
    if (!this.started) {
      const target = `${prompt?.provider}:${prompt?.model}`;
      this.started = {
        target,
        checker: new RunChecker({ source, target, store: new PieceStore(), scenario, exactBytes }),
      };
    }
    const { checker, target } = this.started;
    for (const { capture, refusal, turn } of this.waiting.splice(0)) {
      const labelled = capture && { ...capture, source, target };
      const context = labelled && checker.add(labelled);
      if (labelled) this.record(labelled);
      const drafts = refusal
        ? [refusedRequest(refusal.kind, refusal.message)]
        : turn && context
          ? mismatchesIn(turn, context)
          : [];
      for (const draft of drafts) if (this.isNew(draft)) checker.report('script-mismatch', draft);
    }
  }

  private isNew({ message }: Draft): boolean {
    return addIfNew(this.reported, message);
  }
}
