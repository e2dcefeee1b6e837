import { isObject, type Json, type JsonObject } from '../json/value';
import { listed } from '../support/text';
import { readAttachments, readText, type Surroundings } from './linked-files';
import type { Action, Path, Step, Target } from './scenario';
import type { WrittenAction, WrittenStep } from './schema';
import { switchTarget } from './target';

const FILE_NAME = /^\.\.?[/\\]|^(?!.*:\/\/).*\.(md|txt|jsonl?|csv|xml|html|ya?ml|log)$/i;

/** A result may be any JSON, so `{"from": "Paris"}` is one too. */
function namesFile(result: Json): result is { from: string } {
  return (
    isObject(result) &&
    Object.keys(result).length === 1 &&
    typeof result.from === 'string' &&
    FILE_NAME.test(result.from)
  );
}

function readAction(written: WrittenAction, path: Path, around: Surroundings): Action {
  if ('load' in written) return { kind: 'load', id: written.load, path };
  if ('search' in written) return { kind: 'search', query: written.search, finds: [...new Set(written.finds)], path };
  const result = (written.result === undefined ? (written.expect_result ?? 'OK') : written.result) as Json;
  return {
    kind: 'call',
    name: written.call,
    args: (written.args ?? {}) as JsonObject,
    result: namesFile(result) ? (readText(result, [...path, 'result'], around) as string) : result,
    attachments: readAttachments(written.attach, path, around),
    expectResult: written.expect_result,
    reveals: [...new Set(written.reveals)],
    path,
  };
}

function labelOf(action: Action): string {
  return action.kind === 'call' ? `call ${action.name}` : action.kind === 'load' ? `load ${action.id}` : 'search';
}

export function readStep(written: WrittenStep, index: number, targets: Target[], around: Surroundings): Step {
  const path = ['steps', index];
  const base = { position: index + 1, name: written.name };
  if ('user' in written) {
    const attachments = readAttachments(written.attach, path, around);
    return { ...base, kind: 'user', label: 'user', text: written.user, attachments };
  }
  if ('compact' in written) return { ...base, kind: 'compact', label: 'compact', summary: written.compact };
  if ('handoff' in written)
    return { ...base, kind: 'handoff', label: `handoff ${written.handoff}`, agent: written.handoff };
  if ('switch' in written) {
    const target = switchTarget(targets, written.switch, [...path, 'switch'], around.locate);
    return { ...base, kind: 'switch', label: `switch ${target.label}`, target };
  }
  if ('update' in written) {
    const instructions = readText(written.update.instructions, [...path, 'update', 'instructions'], around);
    return {
      ...base,
      kind: 'update',
      label: 'update',
      instructions,
      settings: (written.update.settings ?? {}) as JsonObject,
    };
  }
  const { text, thinking } = written;
  if ('say' in written) {
    const spoken = text ? `${text}\n\n${written.say}` : written.say;
    return { ...base, kind: 'model', label: 'say', thinking, text: spoken, actions: [] };
  }
  const actions =
    'parallel' in written
      ? written.parallel.map((action, i) => readAction(action, [...path, 'parallel', i], around))
      : [readAction(written, path, around)];
  return { ...base, kind: 'model', label: listed(actions.map(labelOf), 2), thinking, text, actions };
}
