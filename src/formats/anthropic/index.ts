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
      'Declare the tool with defer_loading from the start, and reveal it with a tool_addition or a tool_reference (Claude 4.5 and later).',
    withholdTool: `Keep the definition, and withdraw the tool with a tool_removal block.`,
  },
};
