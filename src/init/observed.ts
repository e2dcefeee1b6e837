// Follows a recording's conversations, to find the one that a scenario is made from and every tool in it.
import { type CheckedRequest, exchangeOf, type HeldExchange } from '../check/request';
import type { RequestContext } from '../check/rules/rule';
import type { Access } from '../check/tools/tool-access';
import { asObject, type JsonObject } from '../json/value';
import type { Block } from '../wire/block';
import { definitionOf } from '../wire/tool-definition';

export interface SeenTool {
  name: string;
  description?: string;
  parameters: JsonObject;
  strict?: true;
  /** It was not callable in the first request. */
  hidden: boolean;
  /** The newest results in the request that first made it callable. One of their calls did that. */
  after?: Block[];
}

export interface Conversation {
  first: CheckedRequest;
  last: CheckedRequest;
  requests: number;
  tools: Map<string, SeenTool>;
  /** Blocks of recorded responses, by the id that an `item_reference` gives. */
  stored: Map<string, Block>;
}

const FREEFORM_PARAMETERS = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };

/** Nothing for a tool that the provider defines. A scenario gives a freeform tool its text as the argument `input`. */
function seenToolOf(
  { declared: { carrier, event } }: Access,
  firstParty: boolean,
): Omit<SeenTool, 'hidden'> | undefined {
  const definition = definitionOf(carrier.block, event);
  if (!definition || definition.kind === 'hosted') return undefined;
  const { description, kind, schema, strict } = definition;
  return {
    name: event.name,
    description,
    parameters: kind === 'freeform' ? FREEFORM_PARAMETERS : asObject(schema),
    // Compatible services take strict schemas that the target's own vendor would refuse.
    strict: (firstParty && strict) || undefined,
  };
}

function newestResults({ prompt: { history } }: CheckedRequest): Block[] {
  return history.blocks
    .slice(history.blocks.findLastIndex(({ role }) => role === 'model') + 1)
    .filter(({ kind }) => kind === 'result');
}

export class Observer {
  /** The longest conversation; one with tools goes before any without. */
  main: Conversation | undefined;
  private readonly conversations = new WeakMap<CheckedRequest, Conversation>();

  see({ request, pair, view }: RequestContext): void {
    const continued = pair?.relation === 'fork' ? undefined : pair && this.conversations.get(pair.earlier);
    const conversation: Conversation = continued ?? {
      first: request,
      last: request,
      requests: 0,
      tools: new Map(),
      stored: new Map(),
    };
    this.conversations.set(request, conversation);
    conversation.last = request;
    conversation.requests++;
    for (const block of request.answer?.blocks ?? []) if (block.itemId) conversation.stored.set(block.itemId, block);
    for (const [name, access] of view.access) {
      const callable = access.state === 'callable';
      const definition = conversation.tools.has(name) ? undefined : seenToolOf(access, request.prompt.firstParty);
      if (definition) conversation.tools.set(name, { ...definition, hidden: !callable || continued !== undefined });
      const tool = conversation.tools.get(name);
      if (tool?.hidden && callable)
        tool.after ??= access.available?.carrier.block.serverSide ? [] : newestResults(request);
    }
    const rank = ({ tools, requests }: Conversation): number => (tools.size ? requests : 1 - 1 / requests);
    if (!this.main || rank(conversation) > rank(this.main)) this.main = conversation;
  }
}

/** The whole history, with what the server held put back as far as responses were recorded. */
export function historyOf({ last, stored }: Conversation): Block[] {
  const chain: Block[][] = [];
  for (let exchange: HeldExchange | undefined = exchangeOf(last); exchange; exchange = exchange.continues)
    chain.push(exchange.answered, exchange.sent);
  return chain
    .reverse()
    .flat()
    .map((block) => (block.kind === 'stored' && stored.get(block.itemId ?? '')) || block);
}
