import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const anthropic: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool:
      'Declare the tool with defer_loading from the start, and reveal it with a tool_reference in a tool result (Claude 4.5 and later), or with a tool_addition where the model and a beta allow one.',
    withholdTool: `Keep the definition, and refuse its calls in your own code, or withdraw it with a tool_removal block where the model and a beta allow one.`,
  },
};
