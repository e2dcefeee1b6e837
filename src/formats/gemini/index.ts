import type { Format } from '../format';
import { answer } from './answer';
import { read } from './read';
import { render } from './render';
import { respond } from './respond';
import { shape } from './shape';
import { checks } from './validate';

export const gemini: Format = {
  shape,
  render,
  read,
  answer,
  checks,
  respond,
  advice: {
    addTool: `generateContent cannot add a tool in place. Use the Interactions API, or send the tool from the start and hold it back with allowedFunctionNames, in the mode VALIDATED.`,
    withholdTool: `Keep the declaration, and narrow allowedFunctionNames, in the mode VALIDATED.`,
  },
};
