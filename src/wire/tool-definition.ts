// Blocks hold no text, so a tool's definition is read from its piece when it is asked for.

import { type Block, partOf, type ToolDefinition, type ToolEvent } from './block';

/** Nothing for an event that only names a tool. */
export function definitionOf(block: Block, event: ToolEvent): ToolDefinition | undefined {
  return partOf(block).events?.[block.events?.indexOf(event) ?? -1]?.definition;
}

/** The tools that a block defines: one for most entries of `tools`, several for a namespace or a search result. */
export function definitionsIn(block: Block): ToolDefinition[] {
  return block.events ? (partOf(block).events ?? []).flatMap(({ definition }) => definition ?? []) : [];
}
