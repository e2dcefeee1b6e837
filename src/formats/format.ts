// What a wire format's folder provides.

import type { Json, JsonObject } from '../json/value';
import type { FormatName } from '../providers/format-names';
import type { PlannedRequest, Turn } from '../resolver/conversation';
import type { PieceReader } from '../wire/block';
import type { Body } from '../wire/body';
import type { Answer, Prompt } from '../wire/prompt';
import type { Checks } from './shared/checks';
import type { Responder } from './shared/responding';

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
  /** Puts a cache marker at the end of a message, in a format that can. */
  mark?(message: JsonObject, request: PlannedRequest): JsonObject;
}

export interface AnswerReader {
  /** `events` is one JSON response, or the events of a stream. */
  cacheReport(events: JsonObject[]): Pick<Answer, 'usage' | 'longWrittenTokens' | 'missReason' | 'serverEdit'>;
  /** For a format whose server can hold the history: the response's id and the model's turn. */
  turn?(events: JsonObject[]): { id?: string; items: Json[]; reader: PieceReader };
}

/** What a body with no URL shows of a format: a mark that no other format has, its usual look, or only a fit. */
export type Evidence = 'unique' | 'typical' | 'possible';

/** How to tell that a request is in a format. */
export interface Shape {
  /** Each matches the end of a URL's path. Its first group, if it has one, is the model. */
  paths: RegExp[];
  /** Services that have nothing to do with models use such a path too. */
  commonPath?: boolean;
  /** A request that generates has at least one of these. */
  historyKeys: string[];
  /** The members that hold the prompt, and so repeat from one request to the next. */
  promptKeys: string[];
  /** Keys or types, at any depth, with which a request refers to an answer that the server holds. */
  answerReferences?: string[];
  /** `endpoint` has what is known beside the body. */
  evidence(body: Body, endpoint: Pick<Endpoint, 'model' | 'headers'>): Evidence | undefined;
}

export interface Format {
  shape: Shape;
  render: Renderer;
  read(body: Body, endpoint: Endpoint): Prompt;
  answer: AnswerReader;
  checks: Checks;
  respond: Responder;
  /** How to add a tool, and how to hold one back, without losing the cache or exposing a gated tool. */
  advice: { addTool: string; withholdTool: string };
}
