import type { Json, JsonObject } from '../json/value';
import { listed } from '../support/text';
import type { Action, Path, Step, Target } from './scenario';
import type { WrittenAction, WrittenStep, WrittenTarget } from './schema';

function readAction(written: WrittenAction, path: Path): Action {
  if ('load' in written) return { kind: 'load', id: written.load, path };
  if ('search' in written) return { kind: 'search', query: written.search, finds: [...new Set(written.finds)], path };
  return {
    kind: 'call',
    name: written.call,
    args: (written.args ?? {}) as JsonObject,
    result: (written.result === undefined ? (written.expect_result ?? 'OK') : written.result) as Json,
    attachments: [],
    expectResult: written.expect_result,
    reveals: [...new Set(written.reveals)],
    path,
  };
}

function labelOf(action: Action): string {
  return action.kind === 'call' ? `call ${action.name}` : action.kind === 'load' ? `load ${action.id}` : 'search';
}

export function readStep(
  written: WrittenStep,
  index: number,
  readTarget: (written: WrittenTarget, path: Path) => Target,
): Step {
  const path = ['steps', index];
  const base = { position: index + 1, name: written.name };
  if ('user' in written) return { ...base, kind: 'user', label: 'user', text: written.user, attachments: [] };
  if ('compact' in written) return { ...base, kind: 'compact', label: 'compact', summary: written.compact };
  if ('handoff' in written)
    return { ...base, kind: 'handoff', label: `handoff ${written.handoff}`, agent: written.handoff };
  if ('switch' in written) {
    const target = readTarget(written.switch, [...path, 'switch']);
    return { ...base, kind: 'switch', label: `switch ${target.label}`, target };
  }
  if ('update' in written) {
    const { instructions, settings = {} } = written.update;
    return { ...base, kind: 'update', label: 'update', instructions, settings: settings as JsonObject };
  }
  const { text, thinking } = written;
  if ('say' in written) {
    const spoken = text ? `${text}\n\n${written.say}` : written.say;
    return { ...base, kind: 'model', label: 'say', thinking, text: spoken, actions: [] };
  }
  const actions =
    'parallel' in written
      ? written.parallel.map((action, i) => readAction(action, [...path, 'parallel', i]))
      : [readAction(written, path)];
  return { ...base, kind: 'model', label: listed(actions.map(labelOf), 2), thinking, text, actions };
}
