// `{url, headers, body, response}` as `--emit` writes it, the same under `request`, or a HAR entry.
import { OPEN_OBJECT, skipSpace } from '../../json/spans';
import { asNumber, asString, type Json } from '../../json/value';
import type { Capture } from '../../wire/capture';
import { safeUrl } from '../../wire/credentials';
import type { PieceStore } from '../../wire/pieces';
import { headersOf, NO_BODY, restartOf, statusOf, timeOf } from '../entry';
import { joinUrl } from './addresses';
import { Beside } from './beside';
import { looksLikeRequest, mayBeRequest } from './embedded';
import { loggedRequest, timeInPrefix } from './logged-request';
import type { Member } from './members';
import { harBytes, responseOf, usageIn } from './responses';
import type { Found } from './walk';

type FoundBody = Extract<Found, { body: Buffer }>;

function bodyOf({ kind, body }: FoundBody, beside: Beside, url: string | undefined): Buffer {
  if (kind === 'request') return body;
  if (beside.field('encoding') === 'base64') return harBytes(body.toString(), 'base64');
  // With no URL to say that it should be JSON, this is some logger's `body`.
  return url || (body[skipSpace(body, 0)] === OPEN_OBJECT && mayBeRequest(body)) ? body : NO_BODY;
}

/** For a field that mostly has the value that it had in the entry before. */
function repeating(member: Member | undefined, store: PieceStore): Json | undefined {
  return member?.end === undefined ? undefined : store.readField(member.bytes, member.start, member.end, member.key);
}

/** To a logger, `url`, `method` and `target` are about the application. An SDK may take the model apart from the body. */
function isAnotherTools(beside: Beside): boolean {
  if (!beside.member('logger') && !(beside.member('model') && !beside.member('url'))) return false;
  return beside.field('target') === undefined || beside.field('level') !== undefined;
}

export function envelopeOf(found: FoundBody, store: PieceStore): Capture {
  const beside = new Beside(found.around);
  if (found.kind === 'request' && isAnotherTools(beside)) return loggedRequest(found, store);
  // Claude Code's telemetry cuts a body at 60 KB, whether it is a request or a response.
  if (found.kind === 'other' && `${beside.field('body_truncated')}` === 'true')
    return { body: NO_BODY, losses: looksLikeRequest(found.body) ? ['request-missing'] : undefined };
  const url = joinUrl(beside.text('baseUrl'), asString(repeating(beside.member('url'), store)));
  const response: Json | undefined = beside.value('response');
  const target = asString(beside.field('target'));
  const step = target === undefined ? undefined : asNumber(beside.field('step'));
  return {
    body: bodyOf(found, beside, url),
    pieces: found.kind === 'request' ? found.pieces : undefined,
    url: url && safeUrl(url),
    method: beside.text('method'),
    headers: headersOf(repeating(beside.member('headers'), store)),
    time: timeOf(beside.value('time')) ?? timeInPrefix(found.prefix),
    response: responseOf(response),
    usage: usageIn(beside.value('usage')),
    status: statusOf({ status: beside.value('status') }) ?? statusOf(response),
    conversation: beside.label('conversation'),
    script: asString(beside.field('script')),
    source: asString(beside.field('source')),
    target,
    step: Number.isInteger(step) ? step : undefined,
    restart: restartOf(beside.field('restart')),
    line: undefined,
  };
}
