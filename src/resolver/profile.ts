// What each model can do to reveal a tool. Where support is unconfirmed, a profile takes the value that is valid anyway.
import type { FormatName } from '../providers/format-names';
import type { Target } from '../scenario/scenario';

export interface Profile {
  tool_availability_delta: 'with_definitions' | 'by_reference' | null;
  native_tool_search: boolean;
  lazy_advertisement: boolean;
}

const DELTAS = { none: null, unconfirmed: null, reference: 'by_reference', definition: 'with_definitions' } as const;

/** The values that each format has a wire shape for, beside `null` and `false`. */
const EXPRESSIBLE: Record<FormatName, string[]> = {
  responses: ['with_definitions', 'native_tool_search'],
  chat: ['with_definitions'],
  anthropic: ['with_definitions', 'by_reference', 'native_tool_search', 'lazy_advertisement'],
  gemini: [],
  converse: [],
};

export function profileOf({ route, facts, overrides }: Target): Profile {
  const isMeant = facts.family === route.family;
  const perModel = route.addsTools && isMeant ? DELTAS[facts.toolChanges] : null;
  return {
    tool_availability_delta: route.addsTools === 'always' ? 'with_definitions' : perModel,
    native_tool_search: route.toolSearch === true && isMeant && facts.toolSearch,
    lazy_advertisement: false,
    ...overrides,
  };
}

export function inexpressibleOverride({ format, overrides }: Target): [field: string, value: unknown] | undefined {
  const expressible = EXPRESSIBLE[format];
  return Object.entries(overrides).find(
    ([field, value]) => value && !expressible.includes(value === true ? field : value),
  );
}
