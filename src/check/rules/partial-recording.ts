// A break that is seen in a lossy copy is real, but a pass is not. This says what a log lost, and which findings
// would rest on it.
import { basename } from 'node:path';
import type { RuleId } from '../../scenario/rule-ids';
import { ensure } from '../../support/collections';
import type { Place } from '../../support/input-error';
import type { Loss } from '../../wire/capture';
import type { Draft, Finding, Severity } from './finding';
import type { RequestContext, Rule } from './rule';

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
  'refused-request': {
    severity: 'warning',
    message: 'The log shows a 400, and does not say which of several unanswered requests was refused.',
  },
  'system-missing': {
    severity: 'warning',
    message: 'The log holds no system text. If the request had some, a change to it cannot be seen.',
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
  host: {
    severity: 'info',
    message:
      "The log does not say where a request went. The model's vendor is assumed, and what it would refuse is only a warning.",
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

/** One finding for each thing that a file lost, at the first entry that lost it. */
export class LossTally {
  private readonly drafts = new Map<Loss, Draft<Loss> & { count: number }>();

  constructor(private readonly file: string) {}

  /** `request` is null for an entry that could not be checked. */
  add(losses: Loss[], request: number | null, line: number | undefined): void {
    for (const cause of losses) {
      const location = { file: this.file, line };
      ensure(this.drafts, cause, () => ({
        cause,
        count: 0,
        request,
        pointer: '',
        fix: RECORD,
        ...LOSSES[cause],
        location,
      })).count++;
    }
  }

  /** The gravest first. */
  findings(): Draft<Loss>[] {
    return (Object.keys(LOSSES) as Loss[]).flatMap((loss) => this.drafts.get(loss) ?? []);
  }
}

const OF_MARKERS = ['no-marker', 'marker-behind', 'lookback-exceeded', 'simultaneous-writes', 'marker-position'];
const OF_THE_WHOLE_PROMPT = ['below-minimum', 'provider-miss', 'changed-on-the-way'];

/** The rules and causes that rest on what was lost. */
const UNSUPPORTED: Record<Loss, string[]> = {
  'request-missing': [],
  'several-requests': [],
  'refused-request': [],
  'system-missing': [...OF_THE_WHOLE_PROMPT, ...OF_MARKERS],
  'tools-missing': [...OF_THE_WHOLE_PROMPT, 'invalid-request', 'gated-tool-missing'],
  'text-cut': OF_THE_WHOLE_PROMPT,
  'wire-format': ['invalid-request', 'bytes-changed', 'no-cache-key', 'changed-on-the-way', 'deferred-tools-changed'],
  host: [],
  markers: OF_MARKERS,
  'keys-sorted': [],
  'keys-unordered': ['key-order', 'bytes-changed', 'invalid-request'],
  time: [],
};

export function isHeldBack(
  rule: RuleId,
  cause: string | undefined,
  { request, pair, peer }: Pick<RequestContext, 'request' | 'pair' | 'peer'>,
): boolean {
  const restsOn = (loss: Loss): boolean => UNSUPPORTED[loss].some((name) => name === rule || name === cause);
  // The provider's own refusal needs no help from the body.
  if (cause === 'provider-refused' || (rule === 'invalid-request' && request.answer?.failure?.invalid)) return false;
  return Boolean(
    request.losses?.some(restsOn) || (rule !== 'invalid-request' && (pair?.earlier ?? peer)?.losses?.some(restsOn)),
  );
}

/**
 * A translation may defer a tool that the log shows as callable, so the log alone cannot prove a leak. Nor can a
 * guessed host prove a refusal.
 */
export function asFarAsSupported(rule: RuleId, draft: Draft, losses: Loss[] | undefined): Draft {
  if (draft.severity !== 'error' || !losses || draft.cause === 'provider-refused') return draft;
  const isUnproven =
    rule === 'invalid-request'
      ? losses.includes('host')
      : rule.startsWith('gated-tool') && losses.includes('wire-format');
  return isUnproven ? { ...draft, severity: 'warning' } : draft;
}

/** `cursor` is where an imported list of tools says that it has another page. */
export function partialToolListFinding(cursor: Place): Finding {
  const name = basename(cursor.file);
  return {
    rule: 'partial-recording',
    cause: 'tool-list',
    severity: 'warning',
    subject: name,
    count: 1,
    request: null,
    pointer: '',
    message: `${name} ends with a cursor to another page, so it holds only some of the server's tools. The rest were neither counted nor checked.`,
    fix: 'Save every page in that file, as a list of tools/list results. If these are all the tools you send, delete the cursor.',
    location: cursor,
  };
}

export const partialRecording: Rule<Loss | 'tool-list'> = {
  summary: 'The log does not keep what a verdict needs.',
  explanation: [
    'Gateways, tracers and databases keep a copy of a request that may lack a part of it. A break that the copy shows is real, but a pass is no proof. Findings that would rest on what was lost are held back.',
  ],
  causes: {
    'request-missing': 'A body is cut off, left out, or in a file that is not there (warning).',
    'several-requests': 'A record holds more than one request (warning).',
    'refused-request': 'A 400 could answer any of several requests (warning).',
    'system-missing': 'The system text is not logged (warning).',
    'tools-missing': 'The tools are not logged (warning).',
    'tool-list': "A scenario imports an MCP server's list of tools that lacks its later pages (warning).",
    'text-cut': 'Prompt text was cut or replaced (warning).',
    'wire-format': 'The request is logged in parts, or before it was translated (info).',
    host: 'The log of an SDK lacks the line that names the host (info).',
    markers: 'Cache markers are not logged (info).',
    'keys-sorted': 'Keys were sorted (info).',
    'keys-unordered': 'Keys are in no fixed order (info).',
    time: 'The times cannot be read (info).',
  },
};
