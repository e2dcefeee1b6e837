import { allTools } from '../scenario/references';
import type { Action, Attachment, Capability, ModelStep, Scenario, Tool } from '../scenario/scenario';
import type { Call, ModelPart, NumberedAttachment, ResultsTurn, ServerSearch, Turn, UserTurn } from './conversation';
import type { Resolution } from './resolve';
import { ToolList } from './tool-list';

const byName = (a: Tool, b: Tool): number => (a.name < b.name ? -1 : 1);
const namesOf = (tools: Tool[]): string[] => tools.map(({ name }) => name);

/** What one response reveals, sorted by the channel that carries it. */
interface Reveals {
  additions: ResultsTurn['additions'];
  madeUpSearch: Tool[];
  announced: Tool[];
}

/** The history of one conversation on one target, built step by step. */
export class Transcript {
  readonly history: Turn[] = [];
  readonly loaded = new Set<Capability>();
  readonly toolList: ToolList;
  /** The client has said something that the model has not seen. */
  requestIsDue = false;
  /** Server-side searches that wait for the rest of their response. */
  private pending: ModelPart[] = [];
  private readonly tools: Map<string, Tool>;
  private attached = 0;

  constructor(
    private readonly scenario: Scenario,
    readonly resolution: Resolution,
  ) {
    this.toolList = new ToolList(scenario, resolution);
    this.tools = new Map(allTools(scenario).map((tool) => [tool.name, tool]));
  }

  addUserTurn(text: string, attachments: Attachment[] = []): void {
    // Only a summary can come right before a user's text; Converse may refuse two user turns in a row.
    const summary = this.history.at(-1)?.kind === 'user' ? (this.history.pop() as UserTurn).texts : [];
    this.history.push({ kind: 'user', texts: [...summary, text], attachments: this.numbered(attachments) });
    this.requestIsDue = true;
  }

  /** A `foreign` step was played by another provider, whose signed thinking this one would refuse. */
  addModelStep({ position, thinking, text, actions }: ModelStep, foreign: boolean): void {
    const parts = this.pending;
    const reveals: Reveals = { additions: [], madeUpSearch: [], announced: [] };
    if (thinking && !foreign) parts.push({ kind: 'thinking', id: `${position}`, text: thinking });
    if (text) parts.push({ kind: 'text', id: `${position}`, text });
    const played = actions.map((action, index) => this.play(action, `${position}_${index + 1}`, reveals));
    const calls = played.filter((part) => part.kind === 'call');
    parts.push(...played.filter((part) => part.kind !== 'call'), ...calls);
    this.requestIsDue = calls.length > 0;
    if (actions.length && !calls.length) return;
    this.pending = [];
    this.history.push({ kind: 'model', parts, foreign });
    if (calls.length) this.addResults(calls, reveals, position);
  }

  /** A new model or prompt needs a new request, so a server-side search that is still waiting becomes a paused turn. */
  endResponse(): void {
    if (!this.pending.length) return;
    this.history.push({ kind: 'model', parts: this.pending, foreign: true });
    this.pending = [];
    this.requestIsDue = true;
  }

  private addResults(calls: Call[], { additions, madeUpSearch, announced }: Reveals, position: number): void {
    const notice = announced.length ? `These tools are now available: ${namesOf(announced).join(', ')}.` : undefined;
    this.history.push({ kind: 'results', calls, additions, notice });
    if (!madeUpSearch.length) return;
    const search = { ...this.searchCall(`${position}_0`, namesOf(madeUpSearch), madeUpSearch), finds: madeUpSearch };
    this.history.push(
      { kind: 'model', parts: [search], foreign: true },
      { kind: 'results', calls: [search], additions: [] },
    );
  }

  private play(action: Action, id: string, reveals: Reveals): Call | ServerSearch {
    if (action.kind === 'search') return this.playSearch(action.query, this.named(action.finds), id, reveals);
    if (action.kind === 'call') {
      const { name, args, result } = action;
      const placement = this.toolList.placementOf(this.tools.get(name) as Tool);
      this.reveal(this.named(action.reveals), reveals);
      const revealed = placement !== undefined && placement !== 'plain';
      return { kind: 'call', id, name, args, result, attachments: this.numbered(action.attachments), revealed };
    }
    const { loader, capabilities } = this.scenario;
    const capability = capabilities.find((it) => it.id === action.id) as Capability;
    this.loaded.add(capability);
    this.reveal(capability.tools.toSorted(byName), reveals);
    const result = capability.instructions || `Loaded ${capability.id}.`;
    return { kind: 'call', id, name: loader.name, args: { [loader.argument]: capability.id }, result };
  }

  private playSearch(query: string, finds: Tool[], id: string, reveals: Reveals): Call | ServerSearch {
    const fresh = this.toolList.reveal(finds);
    const call = this.searchCall(id, [query], finds);
    const { search, searchable } = this.resolution;
    if (search === 'server') return { kind: 'server-search', id, query, args: call.args, finds };
    if (search === 'client') return { ...call, finds };
    if (searchable === 'history') reveals.additions.push(...fresh.map((tool) => ({ tool, declared: false })));
    return call;
  }

  private searchCall(id: string, queries: string[], finds: Tool[]): Call {
    const { name, argument } = this.scenario.searchTool;
    const result = finds.length ? `Found: ${namesOf(finds).join(', ')}.` : 'No tools found.';
    return { kind: 'call', id, name, args: { [argument]: queries }, result };
  }

  private reveal(tools: Tool[], { additions, madeUpSearch, announced }: Reveals): void {
    for (const tool of this.toolList.reveal(tools)) {
      const placement = this.toolList.placementOf(tool);
      if (placement === 'plain') announced.push(tool);
      else if (this.resolution.profile.tool_availability_delta)
        additions.push({ tool, declared: placement !== 'history' });
      else madeUpSearch.push(tool);
    }
  }

  private numbered(attachments: Attachment[]): NumberedAttachment[] {
    return attachments.map((attachment) => ({ ...attachment, id: ++this.attached }));
  }

  private named(names: string[]): Tool[] {
    return names.map((name) => this.tools.get(name) as Tool);
  }
}
