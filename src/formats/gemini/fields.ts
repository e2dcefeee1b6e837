// Every field that @google/genai 3.12.0 sends. Google does not say what any of them does to the cache, so the keys
// are those that change the model's input.

import { asString, type Json } from '../../json/value';
import type { FieldTable } from '../shared/fields';
import { field } from './spelling';

/** `includeThoughts` changes only the response. */
function amountOfThinking(config: Json): Json {
  return {
    thinkingBudget: field(config, 'thinkingBudget'),
    thinkingLevel: asString(field(config, 'thinkingLevel'))?.toLowerCase(),
  };
}

export const FIELDS: FieldTable = {
  model: 'prompt',
  systemInstruction: 'prompt',
  tools: 'prompt',
  contents: 'prompt',

  // It names an explicit cache, which holds the start of the prompt.
  cachedContent: [{ loses: 'system' }],
  generationConfig: [
    { path: '/thinkingConfig', loses: 'history', canonical: amountOfThinking, defaults: [{}] },
    { path: '/responseSchema', loses: 'history' },
    { path: '/responseJsonSchema', loses: 'history' },
    { path: '/responseFormat', loses: 'history' },
    { path: '/mediaResolution', loses: 'history', defaults: ['MEDIA_RESOLUTION_UNSPECIFIED'] },
  ],

  // It says whether entries are written, and not what they hold.
  cacheControl: 'neither',
  // The one way to hold a tool back and leave `tools` as it is.
  toolConfig: 'neither',
  continuationToken: 'neither',
  labels: 'neither',
  modelArmorConfig: 'neither',
  outputConfig: 'neither',
  safetySettings: 'neither',
  serviceTier: 'neither',
  store: 'neither',
};
