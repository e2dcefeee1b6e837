// The neutral conversation that the resolver builds and each format renders.

import type { Json, JsonObject } from '../json/value';
import type { Attachment, BuiltInTool, Tool } from '../scenario/scenario';
import type { Restart } from '../wire/capture';
import type { Resolution } from './resolve';

export type Definition = Pick<Tool, 'name' | 'description' | 'parameters' | 'strict' | 'native'> &
  Partial<Pick<Tool, 'path'>>;

/** An entry of `tools`. A `search` entry is the provider's own search tool. */
export type ToolEntry = { kind: 'tool'; tool: Definition; deferred: boolean } | { kind: 'search'; tool: Definition };

/** `id` is unique in the conversation, as Converse demands of a document's name. */
export type NumberedAttachment = Attachment & { id: number };

export interface Call {
  kind: 'call';
  /** Unique and stable, such as `4_1`; each format adds its own prefix. */
  id: string;
  name: string;
  args: JsonObject;
  result: Json;
  attachments?: NumberedAttachment[];
  /** The tool reached the model through the history, not as a plain entry. */
  revealed?: boolean;
  /** Set on a client-side search of deferred entries, whose result is the tools themselves. */
  finds?: Definition[];
}

export interface ServerSearch {
  kind: 'server-search';
  id: string;
  query: string;
  args: JsonObject;
  finds: Definition[];
}

export type ModelPart = { kind: 'thinking' | 'text'; id: string; text: string } | Call | ServerSearch;

export interface ModelTurn {
  kind: 'model';
  parts: ModelPart[];
  /** This provider's model did not write the turn: it was made up, or another model played it. */
  foreign: boolean;
}

/** The results of one response, and then what they reveal. */
export interface ResultsTurn {
  kind: 'results';
  calls: Call[];
  /** `declared` tools have a deferred entry that a reference can name. */
  additions: { tool: Definition; declared: boolean }[];
  /** A sentence naming tools that were added to `tools`. */
  notice?: string;
}

export interface UserTurn {
  kind: 'user';
  texts: string[];
  attachments: NumberedAttachment[];
}

export type Turn = UserTurn | ModelTurn | ResultsTurn;

export interface PlannedRequest {
  step: number;
  restart?: Restart;
  resolution: Resolution;
  system: string;
  /** The same array for as long as the entries do not change. */
  tools: ToolEntry[];
  history: Turn[];
  /** How many of those turns the request before this one held. Absent at a cold start. */
  turnsSent?: number;
  /** The same object for as long as they do not change. */
  settings: JsonObject;
  /** What the whole script will need, since betas and settings must be sent from the first request. */
  needs: { thinking: boolean; additions: boolean };
}

export function loaderDefinition({ name, argument, description }: BuiltInTool): Definition {
  return builtIn(name, description, argument, { type: 'string' });
}

export function searchDefinition({ name, argument, description }: BuiltInTool): Definition {
  return builtIn(name, description, argument, { type: 'array', items: { type: 'string' } });
}

function builtIn(name: string, description: string, argument: string, schema: JsonObject): Definition {
  const properties = { [argument]: schema };
  return {
    name,
    description,
    parameters: { type: 'object', properties, required: [argument], additionalProperties: false },
  };
}
