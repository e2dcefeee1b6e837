// A break that is seen in a lossy copy is real, but a pass is not. This says what a log lost, and which findings
// would rest on it.
import type { Loss } from '../../wire/capture';
import type { Draft, Severity } from './finding';
import type { Rule } from './rule';

const RECORD = 'Record what is really sent: wirecheck record --emit traffic.jsonl -- <command>';

const LOSSES: Record<Loss, { severity: Severity; message: string; fix?: string }> = {
  'request-missing': {
    severity: 'warning',
    message:
      'The log names a request whose body is cut off, left out, or in a file that is not there. It was not checked.',
  },
  'several-requests': {
    severity: 'warning',
    message: 'A record holds different requests in more than one place, and only one place was read.',
    fix: 'Name the one that was sent with --body.',
  },
  'system-missing': {
    severity: 'warning',
    message: 'This logger leaves out system text that is a list of blocks, so a change to it cannot be seen.',
  },
  'tools-missing': {
    severity: 'warning',
    message: 'The log lacks the definitions of the tools, so a change to them cannot be seen.',
  },
  'text-cut': {
    severity: 'warning',
    message: 'The logger cut or replaced prompt text, so a change there cannot be seen.',
  },
  'wire-format': {
    severity: 'info',
    message:
      "The log holds a request's parts, and not the body that was sent. A change that it shows is real, but what it leaves out, and what a provider would refuse, cannot be judged.",
  },
  markers: { severity: 'info', message: 'The log does not keep cache markers, so their use cannot be judged.' },
  'keys-sorted': {
    severity: 'info',
    message: 'The keys in the log are sorted, so a change of key order cannot be seen.',
  },
  'keys-unordered': { severity: 'info', message: 'The log does not keep the order of keys, so that cannot be judged.' },
  time: {
    severity: 'info',
    message: "The log's times cannot be read, so requests are judged in the order of the file, and nothing expires.",
    fix: 'Export times in ISO 8601, such as 2027-01-02T10:00:00Z.',
  },
};

export function lossFinding(loss: Loss): Draft<Loss> {
  return { cause: loss, pointer: '', fix: RECORD, ...LOSSES[loss] };
}

export const partialRecording: Rule<Loss> = {
  summary: 'The log does not keep what a verdict needs.',
  explanation: [
    'Gateways, tracers and databases keep a copy of a request that may lack a part of it. A break that the copy shows is real, but a pass is no proof. Findings that would rest on what was lost are held back.',
  ],
  causes: {
    'request-missing': 'A body is cut off, left out, or in a file that is not there (warning).',
    'several-requests': 'A record holds more than one request (warning).',
    'system-missing': 'The system text is not logged (warning).',
    'tools-missing': 'The tools are not logged (warning).',
    'text-cut': 'Prompt text was cut or replaced (warning).',
    'wire-format': 'The request is logged in parts, or before it was translated (info).',
    markers: 'Cache markers are not logged (info).',
    'keys-sorted': 'Keys were sorted (info).',
    'keys-unordered': 'Keys are in no fixed order (info).',
    time: 'The times cannot be read (info).',
  },
};
