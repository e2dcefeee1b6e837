import type { Scenario, Tool } from '../scenario/scenario';
import { loaderDefinition, searchDefinition, type ToolEntry } from './conversation';
import type { Placement } from './plan';
import type { Resolution } from './resolve';

/** Which tools are revealed so far, and what that makes of `tools`. */
export class ToolList {
  /** The placement of each tool that starts hidden. */
  private readonly placements = new Map<Tool, Placement>();
  private readonly revealed = new Set<Tool>();
  private readonly everyTool: Tool[];
  private current: ToolEntry[] | undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly resolution: Resolution,
  ) {
    const gated = scenario.capabilities.flatMap(({ tools }) => tools);
    const offered = (tool: Tool): boolean => tool.native?.[resolution.target.provider] !== null;
    this.everyTool = [...scenario.tools, ...gated].filter(offered);
    // Only Anthropic documents adding one of its own tools in place.
    const native = resolution.format === 'anthropic' && resolution.gated === 'history' ? 'history' : 'plain';
    for (const tool of scenario.tools) if (tool.searchable) this.placements.set(tool, resolution.searchable);
    for (const tool of gated.filter(offered)) this.placements.set(tool, tool.native ? native : resolution.gated);
  }

  placementOf(tool: Tool): Placement | undefined {
    return this.placements.get(tool);
  }

  /** Returns those of `tools` that were still hidden. */
  reveal(tools: Tool[]): Tool[] {
    const fresh = tools.filter((tool) => this.placements.has(tool) && !this.revealed.has(tool));
    for (const tool of fresh) {
      this.revealed.add(tool);
      const placement = this.placements.get(tool);
      if (placement === 'plain' || placement === 'lazy') this.current = undefined;
    }
    return fresh;
  }

  get entries(): ToolEntry[] {
    this.current ??= this.listEntries();
    return this.current;
  }

  private listEntries(): ToolEntry[] {
    const { capabilities, loader, searchTool } = this.scenario;
    const { search, format } = this.resolution;
    const entries: ToolEntry[] = capabilities.length
      ? [{ kind: 'tool', tool: loaderDefinition(loader), deferred: false }]
      : [];
    for (const tool of this.everyTool) {
      const placement = this.placements.get(tool);
      const listed = !placement || placement === 'deferred' || (placement === 'plain' && this.revealed.has(tool));
      if (listed) entries.push({ kind: 'tool', tool, deferred: placement === 'deferred' });
    }
    const tool = searchDefinition(searchTool);
    if (search === 'local') entries.push({ kind: 'tool', tool, deferred: false });
    else if (search !== 'none')
      entries.splice(format === 'responses' ? 0 : entries.length, 0, { kind: 'search', tool });
    const appended = [...this.revealed].filter((it) => this.placements.get(it) === 'lazy');
    return [...entries, ...appended.map((it): ToolEntry => ({ kind: 'tool', tool: it, deferred: true }))];
  }
}
