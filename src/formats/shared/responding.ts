// What a wire format provides so that the scripted provider can answer in it.

import { tryParseJson } from '../../json/parse';
import { type JsonObject, type MaybeJson, textOf, valueAt } from '../../json/value';
import type { ModelPart, PlannedRequest } from '../../resolver/conversation';
import { profileOf } from '../../resolver/profile';
import type { Target } from '../../scenario/scenario';
import type { Prompt } from '../../wire/prompt';
import type { Renderer } from '../format';

/** One turn of the model, in no format yet. */
export interface Reply {
  /** Unique within a run, and the same in every run. */
  id: string;
  parts: ModelPart[];
  /** Which server-side search the request offered. */
  algorithm?: 'bm25' | 'regex';
  /** The namespace of each called tool that the request holds in one. */
  namespaces?: Map<string, string>;
  /** The called tools that take plain text, which is the call's `input` argument. */
  freeform?: Set<string>;
}

export interface StreamEvent {
  name?: string;
  data: JsonObject | string;
}

export interface Responder {
  /** The whole response, without usage. */
  answer(reply: Reply, prompt: Prompt): JsonObject;
  /** The members to add to a response for these token counts. */
  usage(input: number, output: number): JsonObject;
  /** The full sequence of events: each client library reads different ones. */
  stream(answer: JsonObject, prompt: Prompt): StreamEvent[];
  /** What a request wants, if it is not the model's next turn. */
  asksFor?(prompt: Prompt): 'warm-up' | 'compaction' | undefined;
  /** The name of the one tool that a request forces: a JSON Pointer to it, or a function that works it out. */
  forcedTool?: string | ((prompt: Prompt) => string | undefined);
  /** JSON Pointers to where a request may give a schema for the answer. */
  outputSchemas: string[];
}

/** Fixed, so that two runs give the same bytes. */
export const CREATED_AT = 1_800_000_000;

export function callsTools({ parts }: Reply): boolean {
  return parts.some(({ kind }) => kind === 'call');
}

/** A limit of one token leaves room for no turn: clients use it to warm the cache or to try a key. */
export function isWarmUpLimit(tokens: MaybeJson): boolean {
  return tokens === 0 || tokens === 1;
}

/** The text for a freeform tool, from the JSON arguments that the renderer wrote. */
export function freeformInput(args: MaybeJson): string {
  return textOf(valueAt(tryParseJson(textOf(args)), 'input') ?? '');
}

export function withoutThinking(reply: Reply): Reply {
  return { ...reply, parts: reply.parts.filter(({ kind }) => kind !== 'thinking') };
}

/** A turn in a response has the shape that it has in a history, so the renderer writes it. */
export function renderReply(render: Renderer, { parts, algorithm = 'bm25' }: Reply, prompt: Prompt): JsonObject[] {
  const target: Target = { ...prompt, label: prompt.model, baseUrl: '', overrides: {}, settings: {} };
  const request: PlannedRequest = {
    step: 0,
    resolution: {
      target,
      format: prompt.format,
      algorithm,
      profile: profileOf(target),
      search: 'server',
      searchable: 'deferred',
      gated: 'deferred',
    },
    system: '',
    tools: [],
    history: [],
    settings: {},
    needs: { thinking: false, additions: false },
  };
  return render.turn({ kind: 'model', parts, foreign: false }, request);
}
