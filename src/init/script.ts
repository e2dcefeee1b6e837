// Writes a conversation's turns as steps that a model could play, whatever the recording left out.
import { asString, type JsonObject } from '../json/value';
import { CLOSING, FIRST_TURN } from './draft';
import { capabilityIn, isSearch, type Roles } from './roles';
import { contentOf, type SeenCall, type SeenTurn } from './turns';

class ScriptWriter {
  readonly steps: JsonObject[] = [];
  private readonly shown = new Set<string>();
  private modelIsDue = false;

  constructor(private readonly roles: Roles) {}

  user(text: string): void {
    // Text that comes with results is the agent's own note, which a script has no step for.
    if (this.modelIsDue || !text) return;
    this.steps.push({ user: text });
    this.modelIsDue = true;
  }

  model(text: string, calls: SeenCall[]): void {
    if (!this.steps.length) this.user(FIRST_TURN.user as string);
    if (!this.modelIsDue) return;
    for (const { name } of calls) this.show(name);
    const actions = calls.map((call) => this.action(call)).filter((action) => action !== undefined);
    const played: JsonObject | undefined = actions.length > 1 ? { parallel: actions } : actions[0];
    if (played) this.steps.push({ ...played, text: text || undefined });
    else if (text && !calls.length) this.end({ say: text });
  }

  end(step: JsonObject = CLOSING): void {
    if (this.modelIsDue) this.steps.push(step);
    this.modelIsDue = false;
  }

  /** Adds the step that reveals a tool, if the recording does not show one. */
  private show(name: string): void {
    if (this.shown.has(name)) return;
    const [id] = [...this.roles.capabilities].find(([, tools]) => tools.some((tool) => tool.name === name)) ?? [];
    if (id !== undefined) this.steps.push(this.load(id));
    else if (this.roles.tools.get(name)?.hidden) this.steps.push({ search: name, finds: [name] });
    this.shown.add(name);
  }

  private load(id: string): JsonObject {
    for (const { name } of this.roles.capabilities.get(id) ?? []) this.shown.add(name);
    return { load: id };
  }

  /** Nothing for a call that the provider ran, or to a tool whose definition was never sent. */
  private action(seen: SeenCall): JsonObject | undefined {
    const { name, args, result } = seen;
    const { tools, capabilities, revealed } = this.roles;
    const id = capabilityIn(seen, this.roles);
    if (id !== undefined) return this.load(id);
    const finds = revealed.get(seen)?.filter((found) => tools.get(found)?.hidden);
    const isOwn = tools.has(name) || [...capabilities.values()].flat().some((tool) => tool.name === name);
    if (!isOwn && !(isSearch(seen) && [...tools.values()].some(({ hidden }) => hidden))) return undefined;
    for (const found of finds ?? []) this.shown.add(found);
    if (isOwn) return { call: name, args, result: result && contentOf(result), reveals: finds };
    return { search: Object.values(args).flat().map(asString).find(Boolean) ?? 'tools', finds };
  }
}

export function stepsFor(turns: SeenTurn[], roles: Roles): JsonObject[] {
  const writer = new ScriptWriter(roles);
  for (const turn of turns) {
    if (turn.kind === 'user') writer.user(turn.text);
    else writer.model(turn.text, turn.calls);
  }
  if (!writer.steps.length) writer.user(FIRST_TURN.user as string);
  writer.end();
  return writer.steps;
}
