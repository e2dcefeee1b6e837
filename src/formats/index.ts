import type { FormatName } from '../providers/format-names';
import { anthropic } from './anthropic';
import { chat } from './chat';
import { converse } from './converse';
import type { Format } from './format';
import { gemini } from './gemini';
import { interactions } from './interactions';
import { responses } from './responses';

/** Where a body with no URL fits two formats equally well, the earlier one takes it. */
export const FORMATS: Record<FormatName, Format> = { chat, responses, anthropic, gemini, converse, interactions };
