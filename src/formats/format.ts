// What a wire format's folder provides.

import type { Json, JsonObject } from '../json/value';
import type { FormatName } from '../providers/format-names';
import type { PlannedRequest, Turn } from '../resolver/conversation';
import type { PieceReader } from '../wire/block';
import type { Body } from '../wire/body';
import type { Answer, Prompt } from '../wire/prompt';
import type { Checks } from './shared/checks';

/** Where a request went, as far as its URL and body show. */
export interface Endpoint {
  format: FormatName;
  url?: string;
  /** Set where the URL names the model. */
  model?: string;
  headers?: Record<string, string>;
}

export interface Envelope {
  url: string;
  headers: Record<string, string>;
  /** Everything but the history. */
  body: JsonObject;
  /** Messages that come before the conversation. */
  opening?: Json[];
}

export interface Renderer {
  historyKey: string;
  envelope(request: PlannedRequest): Envelope;
  turn(turn: Turn, request: PlannedRequest): JsonObject[];
  /** For a format whose cache marker must sit in the newest message. */
  markNewest?(message: JsonObject, request: PlannedRequest): JsonObject;
}

export interface AnswerReader {
  /** `events` is one JSON response, or the events of a stream. */
  cacheReport(events: JsonObject[]): Pick<Answer, 'usage' | 'longWrittenTokens' | 'missReason' | 'serverEdit'>;
  /** For a format whose server can hold the history: the response's id and the model's turn. */
  turn?(events: JsonObject[]): { id?: string; items: Json[]; reader: PieceReader };
}

export interface Format {
  render: Renderer;
  read(body: Body, endpoint: Endpoint): Prompt;
  answer: AnswerReader;
  checks: Checks;
  /** How to add a tool, and how to hold one back, without losing the cache. */
  advice: { addTool: string; withholdTool: string };
}
