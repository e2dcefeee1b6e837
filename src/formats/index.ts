import type { FormatName } from '../providers/format-names';
import { anthropic } from './anthropic';
import { chat } from './chat';
import { converse } from './converse';
import type { Format } from './format';
import { gemini } from './gemini';
import { responses } from './responses';

export const FORMATS: Record<FormatName, Format> = { responses, chat, anthropic, gemini, converse };
