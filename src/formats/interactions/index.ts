// Gemini's Interactions API. Unless a comment says otherwise, the source is the types of @google/genai 3.12.0.
import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const interactions: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool: 'Leave the tool out of tools, and append a system_input step with the definition in added_tools.',
    withholdTool: 'Keep the definition, and append a system_input step with the tool in removed_tools.',
  },
};
