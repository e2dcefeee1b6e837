// Leads from a change on the wire back to the line that was edited, which may be in a base, an import or a text file.
import { basename } from 'node:path';
import { findTool } from '../scenario/references';
import type { Scenario, Step } from '../scenario/scenario';
import type { Place } from '../support/input-error';
import type { Difference } from './trace';

/** The texts that a step puts on the wire and that can come from a file. */
function textsOf(step: Step | undefined, { capabilities }: Scenario): unknown[] {
  if (step?.kind !== 'model') return [];
  return step.actions.map((action) => {
    if (action.kind === 'load') return capabilities.find(({ id }) => id === action.id)?.instructions;
    return action.kind === 'call' ? action.result : undefined;
  });
}

/** The first line that differs, in a file that holds one of `texts` and that the other side does not have as it is. */
function editedTextFile(texts: unknown[], before: Scenario, after: Scenario): Place | undefined {
  const known = [...before.textFiles.values()];
  const [file, text = ''] = [...after.textFiles].find(([, it]) => texts.includes(it) && !known.includes(it)) ?? [];
  if (file === undefined) return undefined;
  // The two sides may be in different folders.
  const oldText =
    before.textFiles.get(file) ?? [...before.textFiles].find(([old]) => basename(old) === basename(file))?.[1];
  const oldLines = oldText?.split('\n') ?? [];
  const lines = text.split('\n');
  const index = lines.findIndex((line, i) => line !== oldLines[i]);
  return { file, line: index < 0 ? lines.length : index + 1 };
}

function editedSystemText(before: Scenario, after: Scenario, step: number): Place | undefined {
  const update = after.steps.slice(0, step).findLast((it) => it.kind === 'update' && it.instructions !== undefined);
  if (update?.kind === 'update') return editedTextFile([update.instructions], before, after);
  if (before.instructions === after.instructions) return undefined;
  return editedTextFile([after.instructions], before, after) ?? after.locate(['instructions']);
}

/** `step` is the last one played before the change shows, and is the answer if nothing closer is known. */
export function editedPlace({ kind, tool }: Difference, before: Scenario, after: Scenario, step: number): Place {
  let place = tool === undefined ? undefined : findTool(after, tool)?.locate();
  if (kind === 'system-changed') place = editedSystemText(before, after, step);
  if (kind === 'message-changed') place = editedTextFile(textsOf(after.steps[step - 1], after), before, after);
  return place ?? after.locate(['steps', step - 1]);
}
