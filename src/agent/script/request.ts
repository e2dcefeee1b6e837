// One generating request, as the scripted model sees it.

import { FORMATS } from '../../formats';
import { asString, type MaybeJson, pointerKeys, valueAt } from '../../json/value';
import type { Script } from '../../scenario/scenario';
import { matchesGlob } from '../../support/text';
import { type Block, type ToolDefinition, type ToolEvent, textIn } from '../../wire/block';
import { memberValue } from '../../wire/body';
import type { Head, Prompt } from '../../wire/prompt';
import { sameHead } from '../../wire/prompt';
import { definitionsIn } from '../../wire/tool-definition';

/** `tools` and `system` include what the server holds for the request. */
export interface ModelRequest extends Head {
  prompt: Prompt;
}

function memberAt({ body }: Prompt, pointer: string): MaybeJson {
  const [key = '', ...rest] = pointerKeys(pointer);
  return valueAt(memberValue(body, key), ...rest);
}

export function forcedTool({ prompt }: ModelRequest): string | undefined {
  const find = FORMATS[prompt.format].respond.forcedTool;
  return typeof find === 'string' ? asString(memberAt(prompt, find)) : find?.(prompt);
}

export function outputSchema({ prompt }: ModelRequest): MaybeJson {
  return FORMATS[prompt.format].respond.outputSchemas.map((pointer) => memberAt(prompt, pointer)).find(Boolean);
}

export function hasTools({ tools }: ModelRequest): boolean {
  return tools.blocks.length > 0;
}

function blocksWithTools({ tools, system, prompt }: ModelRequest): Block[] {
  return [...tools.blocks, ...system.blocks, ...prompt.history.blocks].filter(({ events }) => events?.length);
}

export function toolEvents(request: ModelRequest): ToolEvent[] {
  return blocksWithTools(request).flatMap(({ events = [] }) => events);
}

export function offersTool(request: ModelRequest, glob: string): boolean {
  return toolEvents(request).some(({ name }) => matchesGlob(name, glob));
}

export function definitionNamed(request: ModelRequest, name: string): ToolDefinition | undefined {
  const defines = (event: ToolEvent): boolean => event.action === 'define' && event.name === name;
  const block = blocksWithTools(request).findLast(({ events }) => events?.some(defines));
  return block && definitionsIn(block).find((definition) => definition.name === name);
}

/** The text blocks of one role, in the system section and in the history. */
export function textsOf({ system, prompt }: ModelRequest, role: 'system' | 'user'): string[] {
  return [...system.blocks, ...prompt.history.blocks]
    .filter((it) => it.kind === 'text' && it.role === role)
    .map(textIn);
}

export function mentions({ system, prompt }: ModelRequest, text: string): boolean {
  return [...system.blocks, ...prompt.history.blocks].some((it) => it.kind === 'text' && textIn(it).includes(text));
}

export function meetsMatch(request: ModelRequest, { system, user, tool, model }: Script['match']): boolean {
  return (
    (model === undefined || matchesGlob(request.prompt.model, model)) &&
    (tool === undefined || offersTool(request, tool)) &&
    (system === undefined || textsOf(request, 'system').some((text) => text.includes(system))) &&
    (user === undefined || textsOf(request, 'user').some((text) => text.includes(user)))
  );
}

export function modelTurnCount({ prompt }: ModelRequest): number {
  const { blocks } = prompt.history;
  return blocks.filter(({ role }, index) => role === 'model' && blocks[index - 1]?.role !== 'model').length;
}

/** The later history is the earlier one, and more. */
export function extendsHistory(earlier: ModelRequest, later: ModelRequest): boolean {
  const [before, after] = [earlier.prompt.history.blocks, later.prompt.history.blocks];
  return before.length < after.length && before.every(({ key }, index) => key === after[index]?.key);
}

export function isRepeat(earlier: ModelRequest, later: ModelRequest): boolean {
  // In a server-side conversation, a user who says "yes" twice sends the same body twice.
  if (later.prompt.held?.conversation) return false;
  return (
    earlier.prompt.history.key === later.prompt.history.key &&
    earlier.prompt.held?.previousResponse === later.prompt.held?.previousResponse &&
    earlier.prompt.model === later.prompt.model &&
    sameHead(earlier, later)
  );
}
