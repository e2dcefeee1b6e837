import type { Rule } from './rule';

export type SnapshotCause = 'missing' | 'different' | 'obsolete';

export const snapshotChanged: Rule<SnapshotCause> = {
  summary: 'The requests differ from their snapshot.',
  explanation: [
    'A snapshot holds the exact bodies, so any change to the wire shows up in review. If the change is meant, run again with --update and commit the result.',
    'A snapshot of run passes over ids, signatures, the order in which conversations took turns, and text that "snapshot": {"mask": [...]} matches.',
  ],
  causes: {
    missing: 'There is no snapshot for this target yet.',
    different: 'A request differs from the stored one.',
    obsolete: 'The scenario no longer has the target of a snapshot.',
  },
};
