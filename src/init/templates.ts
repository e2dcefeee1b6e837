// Scenarios for which there is no conversation to copy.

import { sampleOf } from '../agent/script/sample';
import { asArray, type JsonObject } from '../json/value';
import type { Tool } from '../scenario/scenario';
import { CLOSING, EXAMPLE_TARGETS, FIRST_TURN, type ScenarioDraft, SECOND_TURN } from './draft';

function tool(name: string, description: string, argument: string): JsonObject {
  const parameters = { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] };
  return { name, description, parameters };
}

export const STARTER: ScenarioDraft = {
  head: {
    targets: EXAMPLE_TARGETS,
    instructions: 'You are the support agent of a shop.',
    tools: [
      tool('get_order', 'Look up an order.', 'order_id'),
      { ...tool('track_parcel', 'Find out where a parcel is.', 'order_id'), defer_loading: true },
    ],
    capabilities: [
      {
        id: 'refunds',
        description: 'Pay money back.',
        instructions: 'Refund only orders that were lost or damaged.',
        tools: [tool('issue_refund', 'Refund an order in full.', 'order_id')],
      },
    ],
  },
  steps: [
    { user: 'Order 1042 never came. Can I have my money back?' },
    { call: 'get_order', args: { order_id: '1042' }, result: { status: 'shipped' } },
    { search: 'parcel tracking', finds: ['track_parcel'] },
    { call: 'track_parcel', args: { order_id: '1042' }, result: 'Lost in transit.' },
    { load: 'refunds' },
    { call: 'issue_refund', args: { order_id: '1042' }, result: { refunded: true } },
    { say: 'The parcel was lost, so I have refunded the order.' },
    ...SECOND_TURN,
  ],
};

const READS = /(^|[_.-])(get|list|lookup|read|search|find)([_.A-Z-]|$)/;
const WRITES = /create|delete|remove|update|replace|write|send|mark/i;

/** `run` makes scripted calls for real, so only a tool whose name says that it reads is picked. */
export function harmlessCall(tools: Pick<Tool, 'name' | 'parameters' | 'searchable'>[]): JsonObject[] {
  const needs = ({ parameters }: (typeof tools)[number]): number => asArray(parameters.required).length;
  const [chosen] = tools
    .filter(({ name, searchable }) => !searchable && READS.test(name) && !WRITES.test(name))
    .sort((a, b) => needs(a) - needs(b));
  return chosen ? [{ call: chosen.name, args: sampleOf({ ...chosen.parameters, type: 'object' }) }] : [];
}

/** The tools stay in their own file, at `from`. */
export function draftForTools(from: string, tools: Tool[]): ScenarioDraft {
  return {
    head: { targets: EXAMPLE_TARGETS, instructions: 'You are a helpful assistant.', tools: [{ from }] },
    steps: [FIRST_TURN, ...harmlessCall(tools), CLOSING, ...SECOND_TURN],
  };
}
