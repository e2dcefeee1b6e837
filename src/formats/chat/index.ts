import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const chat: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool: `Chat Completions cannot add a tool in place (Kimi K3 can, in a message with tools). Use the Responses API, or send the tool from the start and hold it back with allowed_tools.`,
    withholdTool: `Keep the definition, and narrow tool_choice with {"type": "allowed_tools"}.`,
  },
};
