import type { Rule } from './rule';

export type Weakening = 'tool-ungated' | 'target-removed' | 'expectation-removed' | 'allow-added';

export const gateWeakened: Rule<Weakening> = {
  summary: 'In diff: the change makes the scenario check less.',
  explanation: [
    'The quickest way to turn a failing check green is to stop checking. That may be meant, so it is a warning for a reviewer to see; --fail-on warning makes it fail. It shows only in the change that brings it, and no allow accepts it.',
  ],
  causes: {
    'tool-ungated': 'A tool that was gated no longer is.',
    'target-removed': 'A target, a snapshot, a command or a whole scenario is gone.',
    'expectation-removed': 'An expectation, a load or a second start is gone, or one demands something else or less.',
    'allow-added': 'An allow or a snapshot mask is new, or covers more.',
  },
};
