// Apart from `FORMATS`, so that only `run` and `init` load this code.
import type { FormatName } from '../providers/format-names';
import { respond as anthropic } from './anthropic/respond';
import { respond as chat } from './chat/respond';
import { respond as converse } from './converse/respond';
import { respond as gemini } from './gemini/respond';
import { respond as responses } from './responses/respond';
import type { Responder } from './shared/responding';

export const RESPONDERS: Record<FormatName, Responder> = { responses, chat, anthropic, gemini, converse };
