import type { Rule } from './rule';

export const scriptMismatch: Rule = {
  summary: 'In run: the agent and the script did not agree.',
  explanation: ['A run that went off its script did not test what the scenario says.'],
};
