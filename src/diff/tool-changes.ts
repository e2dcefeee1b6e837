// Tools are compared by name, wherever on the wire they are declared.

import { type Access, pointerOf, type Spot } from '../check/tools/tool-access';
import { tidy } from '../formats/shared/tidy';
import { asString, type Json, stringify } from '../json/value';
import { ensure } from '../support/collections';
import { listed } from '../support/text';
import type { Block, ToolDefinition } from '../wire/block';
import { hideCredentials } from '../wire/credentials';
import { definitionOf } from '../wire/tool-definition';
import { withoutPort } from './address';
import { describeEdit, type ValueEdit } from './edit';
import { masked } from './mask';
import type { ChangeKind } from './report';
import { groupChange, listChange } from './tool-list-changes';
import { type Aligned, type Difference, type TracedRequest, toolsSentIn } from './trace';

interface Leeway {
  sameFormat: boolean;
  masks: RegExp[];
}

/** Nothing where a tool is only named. */
function definitionAt({ carrier, event }: Spot): ToolDefinition | undefined {
  return definitionOf(carrier.block, event);
}

/** What every format says of a tool. */
function essentials({ description, schema }: ToolDefinition): Json {
  return tidy({ description, parameters: schema });
}

/** The entry as it is compared within one format. A server's address counts, without what may rotate in it. */
function comparable({ entry }: ToolDefinition): Json {
  const server_url = withoutPort(asString(entry.server_url)) ?? null;
  // Hidden first: a server's `url` is told by the `headers` beside it, which tidying drops.
  return tidy(hideCredentials({ ...entry, defer_loading: null, server_url }));
}

function entryChange(name: string, before: Spot, after: Spot, { sameFormat, masks }: Leeway): Difference[] {
  const { block } = after.carrier;
  // A block's key leaves out the address of an MCP server, which the model never reads.
  if (before.carrier.block.key === block.key && block.type !== 'hosted') return [];
  const [old, fresh] = [definitionAt(before), definitionAt(after)];
  if (!old || !fresh) return [];
  const editIn = (view: (definition: ToolDefinition) => Json): ValueEdit | undefined => {
    const [a, b] = [masked(view(old), masks), masked(view(fresh), masks)];
    return stringify(a) === stringify(b) ? undefined : describeEdit(a, b);
  };
  // The essentials first, so that one edit reads the same on every target.
  const edit = editIn(essentials) ?? (sameFormat ? editIn(comparable) : undefined);
  if (!edit) return [];
  const { keys, orderOnly, sides } = edit;
  const where = keys.length ? ` in ${keys.join('.')}` : '';
  const message = orderOnly
    ? `The tool ${name} has its keys in another order${where}.`
    : `The tool ${name} changed${where}.`;
  return [
    {
      kind: orderOnly ? 'key-order' : 'tool-changed',
      identity: name,
      tool: name,
      pointer: pointerOf(after),
      message,
      ...sides,
    },
  ];
}

/** A search result repeats the definition of a deferred entry, and that copy is the one that the model reads. */
function definitionChange(name: string, before: Access, after: Access, leeway: Leeway): Difference[] {
  const declared = entryChange(name, before.declared, after.declared, leeway);
  const [old, fresh] = [before.available, after.available];
  const isRepeated = old && fresh && fresh !== after.declared && old.event.channel === fresh.event.channel;
  return !declared.length && leeway.sameFormat && isRepeated ? entryChange(name, old, fresh, leeway) : declared;
}

function standing(access: Access | undefined): string {
  return access
    ? `${access.state} ${access.declared.event.channel} ${access.state === 'callable' && access.available?.event.channel}`
    : '';
}

/** Such as `tools_deferred (step 1) + search_result (step 4)`. */
function firstAppearance(name: string, requests: TracedRequest[]): string {
  const at = ({ request }: TracedRequest): string =>
    request.step === undefined ? `(request ${request.number})` : `(step ${request.step})`;
  const declared = requests.find(({ access }) => access.has(name));
  const callable = requests.find(({ access }) => access.get(name)?.state === 'callable');
  const places = [
    declared && `${declared.access.get(name)?.declared.event.channel} ${at(declared)}`,
    callable ? `${callable.access.get(name)?.available?.event.channel} ${at(callable)}` : 'never callable',
  ];
  return [...new Set(places)].join(' + ');
}

/** A change of place. Tools that make the same one are reported together. */
interface Move {
  kind: ChangeKind;
  what: string;
  pointer: string;
}

export class ToolComparer {
  private readonly everOffered: [Set<string>, Set<string>];
  private readonly moved = new Set<string>();
  private readonly edited = new Set<string>();
  private readonly compared = new WeakMap<object, object>();

  constructor(
    private readonly runs: [before: TracedRequest[], after: TracedRequest[]],
    private readonly masks: RegExp[],
    private readonly isExplained: (block: Block) => boolean,
  ) {
    this.everOffered = [toolsSentIn(runs[0]), toolsSentIn(runs[1])];
  }

  compare([before, after]: Aligned): Difference[] {
    if (this.compared.get(after.access) === before.access) return [];
    this.compared.set(after.access, before.access);
    const sameFormat = before.request.prompt.format === after.request.prompt.format;
    const moves = new Map<string, Move & { names: string[] }>();
    const edits: Difference[] = [];
    for (const name of new Set([...after.access.keys(), ...before.access.keys()])) {
      const [old, fresh] = [before.access.get(name), after.access.get(name)];
      const { block } = ((fresh ?? old) as Access).declared.carrier;
      if (block.kind === 'tool' && this.isExplained(block)) continue;
      if (standing(old) !== standing(fresh) && !this.moved.has(name)) {
        this.moved.add(name);
        const move = this.moveOf(name, old, fresh);
        ensure(moves, move.what, () => ({ ...move, names: [] })).names.push(name);
      }
      const edit =
        old && fresh && !this.edited.has(name)
          ? definitionChange(name, old, fresh, { sameFormat, masks: this.masks })
          : [];
      if (edit.length) this.edited.add(name);
      edits.push(...edit);
      if (old && fresh && sameFormat) edits.push(...groupChange(old.declared, fresh.declared, this.masks));
    }
    const placed = [...moves.values()].map(({ kind, what, pointer, names }): Difference => {
      const tool = kind === 'tool-added' ? names[0] : undefined;
      return { kind, pointer, tool, identity: `place ${names}`, message: `${listed(names, 12)}: ${what}.` };
    });
    return [...placed, ...edits, ...listChange([before, after], this.isExplained)];
  }

  private moveOf(name: string, old: Access | undefined, fresh: Access | undefined): Move {
    const pointer = pointerOf(((fresh ?? old) as Access).declared);
    if (!this.everOffered[0].has(name)) return { pointer, kind: 'tool-added', what: 'not sent before' };
    if (!this.everOffered[1].has(name)) return { pointer, kind: 'tool-removed', what: 'no longer sent' };
    const [was, now] = this.runs.map((requests) => firstAppearance(name, requests));
    if (was !== now) return { pointer, kind: 'first-appearance', what: `from ${was} to ${now}` };
    const kind = !fresh ? 'tool-removed' : !old ? 'tool-added' : 'tool-changed';
    return { pointer, kind, what: `${fresh?.state ?? 'absent'} here, instead of ${old?.state ?? 'absent'}` };
  }
}
