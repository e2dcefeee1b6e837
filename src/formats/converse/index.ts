import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const converse: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool: `Converse cannot defer a tool. Use Anthropic's format through InvokeModel, or send the tool from the start; for a gated one, refuse early calls in your own code and allow gated-tool-exposed.`,
    withholdTool: `Keep the tool in toolConfig, and refuse its calls in your own code.`,
  },
};
