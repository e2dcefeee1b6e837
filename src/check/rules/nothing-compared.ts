import { counted } from '../../support/text';
import type { Draft, Finding } from './finding';
import type { Rule } from './rule';

const CAUSES = {
  'no-pairs': 'No request continues another, or shares its start with one.',
  'too-far-apart': 'A conversation went on after it had been dropped from memory (warning).',
  'out-of-order': 'The log is not sorted oldest first, and has no times to sort it by.',
};
type Cause = keyof typeof CAUSES;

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
      : 'Check a conversation of two requests or more. Logs are joined only where their entries have a time, or each file holds one request.',
  };
}

export function tooFarApart(count: number): Draft<Cause> {
  return {
    cause: 'too-far-apart',
    severity: 'warning',
    count,
    pointer: '',
    message: `${counted(count, 'request')} came so long after the one before that it was no longer in memory.`,
    fix: 'Give each entry a time, so that expired conversations are forgotten first, or check the log in parts.',
  };
}

export function outOfOrder(count: number): Draft<Cause> {
  return {
    cause: 'out-of-order',
    severity: 'error',
    count,
    pointer: '',
    message: `${counted(count, 'request')} stood after later ones, and could not be put in order, so other findings may be wrong.`,
    fix: 'Sort the log oldest first, or give each entry a time.',
  };
}

export const nothingCompared: Rule<Cause> = {
  summary: 'No two requests could be linked, so a pass would mean nothing.',
  explanation: [
    'A gate that compares nothing always passes. This fires when no source has a single pair of requests that belong together.',
  ],
  causes: CAUSES,
};
