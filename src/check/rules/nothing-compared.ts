import { counted } from '../../support/text';
import type { Finding } from './finding';
import type { Rule } from './rule';

/** `isScripted`: the requests came from the steps of a scenario, not from a recording. */
export function nothingComparedFinding(isScripted: boolean): Finding {
  return {
    rule: 'nothing-compared',
    cause: 'no-pairs',
    severity: 'error',
    count: 1,
    request: null,
    pointer: '',
    message: 'No request continues another, so a pass would mean nothing.',
    fix: isScripted
      ? 'Give the scenario steps that lead to a second request, such as a call or another user turn.'
      : 'Check a conversation of two requests or more. Requests are linked within one file, so join files that hold one each: cat *.json | wirecheck check -',
  };
}

export function tooFarApartFinding(count: number): Finding {
  return {
    rule: 'nothing-compared',
    cause: 'too-far-apart',
    severity: 'warning',
    count: 1,
    request: null,
    pointer: '',
    message: `${counted(count, 'request')} came so long after the one before that it was no longer in memory.`,
    fix: 'Check the log as a file, which can be read again, and not from standard input.',
  };
}

export const nothingCompared: Rule = {
  summary: 'No two requests could be linked, so a pass would mean nothing.',
  explanation: [
    'A gate that compares nothing always passes. This fires when no source has a single pair of requests that belong together.',
  ],
  causes: {
    'no-pairs': 'No request continues another.',
    'too-far-apart': 'On standard input, a conversation went on after it had been dropped from memory (warning).',
  },
};
