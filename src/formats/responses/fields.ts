// Every field of a request in openai 7.83.0.

import type { FieldTable } from '../shared/fields';
import { EFFORT_KEY, FORMAT_KEY, OPENAI_FIELDS, VERBOSITY_KEY } from '../shared/openai-keys';

export const FIELDS: FieldTable = {
  instructions: 'prompt',
  input: 'prompt',
  previous_response_id: 'prompt',
  conversation: 'prompt',

  text: [
    { path: '/format', ...FORMAT_KEY },
    { path: '/verbosity', ...VERBOSITY_KEY },
  ],
  reasoning: [
    { path: '/effort', ...EFFORT_KEY },
    { path: '/mode', loses: 'tools', defaults: ['standard'] },
    { path: '/context', loses: 'history', defaults: ({ reasoningContext }) => ['auto', reasoningContext] },
  ],
  // A client is told to send back the value that `auto` came to.
  image: [{ path: '/context_compression', loses: 'history', defaults: ['auto'], optional: true }],
  // A saved prompt, whose text the request does not show.
  prompt: [{ loses: 'tools' }],
  ...OPENAI_FIELDS,

  // These two let the server edit the history. The response says whether it did.
  context_management: 'neither',
  truncation: 'neither',
  access_programs: 'neither',
  background: 'neither',
  background_options: 'neither',
  include: 'neither',
  max_output_tokens: 'neither',
  max_tool_calls: 'neither',
  storage_routing: 'neither',
};
