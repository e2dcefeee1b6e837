import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const responses: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool: `Leave the tool out of tools, and append an additional_tools item with the definition.`,
    withholdTool: `Keep the definition, and narrow tool_choice with {"type": "allowed_tools"}.`,
  },
};
