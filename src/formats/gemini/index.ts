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
    addTool: `generateContent cannot add a tool in place. Send it from the start, or reach it through one fixed dispatch tool.`,
    withholdTool: `Keep the declaration, and narrow allowedFunctionNames, in the mode VALIDATED.`,
  },
};
