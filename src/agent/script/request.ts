// One generating request, as the scripted model sees it.
import { FORMATS } from '../../formats';
import { asString, type MaybeJson, pointerKeys, textOf, valueAt } from '../../json/value';
import { type Block, partOf } from '../../wire/block';
import { memberValue } from '../../wire/body';
import type { Head, Prompt } from '../../wire/prompt';

/** `tools` and `system` include what the server holds for the request. */
export interface Asked extends Head {
  prompt: Prompt;
}

function memberAt({ body }: Prompt, pointer: string): MaybeJson {
  const [key = '', ...rest] = pointerKeys(pointer);
  return valueAt(memberValue(body, key), ...rest);
}

export function forcedTool({ prompt }: Asked): string | undefined {
  const pointer = FORMATS[prompt.format].respond.forcedTool;
  return pointer && asString(memberAt(prompt, pointer));
}

export function outputSchema({ prompt }: Asked): MaybeJson {
  return FORMATS[prompt.format].respond.outputSchemas.map((pointer) => memberAt(prompt, pointer)).find(Boolean);
}

export function parametersOf(tool: Block | undefined): MaybeJson {
  const part = tool && partOf(tool);
  return valueAt(part?.content ?? part?.value, 'parameters');
}

export function mentions({ prompt, system }: Asked, text: string): boolean {
  return [...system.blocks, ...prompt.history.blocks].some(
    (block) => block.kind === 'text' && textOf(partOf(block).content).includes(text),
  );
}
