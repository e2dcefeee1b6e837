import { nonEmpty } from '../formats/shared/rendering';
import { type JsonObject, textOf } from '../json/value';
import { EXAMPLE_TARGETS, type ScenarioDraft, SECOND_TURN } from './draft';
import { type Conversation, historyOf, type SeenTool } from './observed';
import { rolesIn } from './roles';
import { stepsFor } from './script';
import { harmlessCall } from './templates';
import { contentOf, turnsIn } from './turns';

function definition({ name, description, parameters, strict }: SeenTool): JsonObject {
  return { name, description, parameters, strict };
}

/** `live`: the conversation came from the agent that `run` will start, which takes only the turns that it took. */
export function draftFromConversation(conversation: Conversation, live: boolean): ScenarioDraft {
  const { prompt, system } = conversation.first;
  const turns = turnsIn(historyOf(conversation));
  const calls = turns.flatMap((turn) => (turn.kind === 'model' ? turn.calls : []));
  const roles = rolesIn(conversation.tools, calls);
  const tools = [...roles.tools.values()];
  const texts = system.blocks.filter(({ kind, unread }) => kind === 'text' && !unread).map(contentOf);
  const head = {
    targets: prompt.model ? [`${prompt.provider}:${prompt.model}`] : EXAMPLE_TARGETS,
    instructions: texts.map(textOf).join('\n\n') || undefined,
    loader: roles.loader,
    search_tool: roles.searchFunction && { name: roles.searchFunction },
    tools: nonEmpty(tools.map((tool) => ({ ...definition(tool), defer_loading: tool.hidden || undefined }))),
    capabilities: nonEmpty([...roles.capabilities].map(([id, gated]) => ({ id, tools: gated.map(definition) }))),
  };

  const steps = stepsFor(turns, roles);
  if (steps.filter(({ user }) => user).length > 1) return { head, steps };
  // One question and one answer are a single request, which gives nothing to compare.
  if (steps.length === 2) steps.splice(1, 0, ...harmlessCall(tools.map((it) => ({ ...it, searchable: it.hidden }))));
  return live && steps.length > 2
    ? { head, steps, laterSteps: SECOND_TURN }
    : { head, steps: [...steps, ...SECOND_TURN] };
}
