import { asObject, asString, valueAt } from '../../json/value';
import { itemReader } from '../../wire/block';
import type { Body } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Prompt } from '../../wire/prompt';
import { sliceOf } from '../../wire/section';
import type { Endpoint } from '../format';
import { settingsReader } from '../shared/fields';
import { cacheRulesOf, destinationOf, promptOf, SYSTEM_FIRST } from '../shared/prompt';
import { heldHead, openingLength, stretchOf, textPart } from '../shared/reading';
import { FIELDS } from './fields';
import { stepReaders } from './read-steps';
import { allowedNames, readTool } from './read-tools';

const toolItem = itemReader((value) => ({ parts: [readTool(asObject(value))] }));
const systemItem = itemReader((value) => ({ parts: value ? [textPart(value, 'system', '')] : [] }));
const serverSearchedItem = itemReader(stepReaders.server);
const clientSearchedItem = itemReader(stepReaders.client);

const readSettings = settingsReader(FIELDS);

export function read(body: Body, endpoint: Endpoint): Prompt {
  const { fields } = body;
  // A request to one of Google's managed agents names that in place of a model.
  const destination = destinationOf(body, { ...endpoint, model: asString(fields.agent) });
  const previousResponse = asString(fields.previous_interaction_id) || undefined;
  const tools = sharedSection([stretchOf(body, 'tools', toolItem)]);
  const clientSearches = tools.blocks.some(({ search }) => search === 'client');
  const input = stretchOf(body, 'input', clientSearches ? clientSearchedItem : serverSearchedItem);
  const opening = previousResponse ? 0 : openingLength(input);
  const allowed = allowedNames(valueAt(fields, 'generation_config', 'tool_choice', 'allowed_tools'));
  return promptOf(destination, {
    body,
    tools,
    system: sharedSection([stretchOf(body, 'system_instruction', systemItem), sliceOf(input, 0, opening)]),
    history: historySection(sliceOf(input, opening)),
    settings: readSettings(body, destination),
    cache: cacheRulesOf(destination, { order: SYSTEM_FIRST, explicitCache: fields.cached_content }),
    held: previousResponse ? { previousResponse, head: heldHead } : undefined,
    storesAnswer: fields.store !== false,
    allowedTools: allowed.length ? allowed : undefined,
  });
}
