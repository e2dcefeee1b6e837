import { nonEmpty } from '../formats/shared/rendering';
import { type JsonObject, textOf } from '../json/value';
import { EXAMPLE_TARGETS, type ScenarioDraft, SECOND_TURN } from './draft';
import { type Conversation, historyOf, type SeenTool } from './observed';
import { type Roles, rolesIn } from './roles';
import { stepsFor } from './script';
import { harmlessCall } from './templates';
import { contentOf, turnsIn } from './turns';

function definition({ name, description, parameters, strict }: SeenTool): JsonObject {
  return { name, description, parameters, strict };
}

/** Every member of the scenario but its steps. */
export function headOf({ first: { prompt, system } }: Conversation, roles: Roles): JsonObject {
  const tools = [...roles.tools.values()];
  const texts = system.blocks.filter(({ kind, unread }) => kind === 'text' && !unread).map(contentOf);
  return {
    targets: prompt.model ? [`${prompt.provider}:${prompt.model}`] : EXAMPLE_TARGETS,
    instructions: texts.map(textOf).join('\n\n') || undefined,
    loader: roles.loader,
    search_tool: roles.searchFunction && { name: roles.searchFunction },
    tools: nonEmpty(tools.map((tool) => ({ ...definition(tool), defer_loading: tool.hidden || undefined }))),
    capabilities: nonEmpty([...roles.capabilities].map(([id, gated]) => ({ id, tools: gated.map(definition) }))),
  };
}

export function harmlessCallAmong({ tools }: Roles): JsonObject[] {
  return harmlessCall([...tools.values()].map((it) => ({ ...it, searchable: it.hidden })));
}

export function draftFromConversation(conversation: Conversation): ScenarioDraft {
  const turns = turnsIn(historyOf(conversation));
  const calls = turns.flatMap((turn) => (turn.kind === 'model' ? turn.calls : []));
  const roles = rolesIn(conversation.tools, calls);
  const head = headOf(conversation, roles);
  const steps = stepsFor(turns, roles);
  if (steps.filter(({ user }) => user).length > 1) return { head, steps };
  // One question and one answer are a single request, which gives nothing to compare.
  if (steps.length === 2) steps.splice(1, 0, ...harmlessCallAmong(roles));
  return { head, steps: [...steps, ...SECOND_TURN] };
}
