// What each model can do to reveal a tool. Where support is unconfirmed, a profile takes the value that is valid anyway.
import type { Service } from '../providers';
import type { FormatName } from '../providers/format-names';
import type { Profile } from './plan';

const DELTAS = { none: null, unconfirmed: null, reference: 'by_reference', definition: 'with_definitions' } as const;

/** The values that each format has a wire shape for, beside `null` and `false`. */
const EXPRESSIBLE: Record<FormatName, string[]> = {
  responses: ['with_definitions', 'native_tool_search'],
  chat: ['with_definitions'],
  anthropic: ['with_definitions', 'by_reference', 'native_tool_search', 'lazy_advertisement'],
  gemini: [],
  converse: [],
  interactions: ['with_definitions', 'native_tool_search'],
};

export function profileOf({ route, facts, format, overrides }: Service & { overrides?: Partial<Profile> }): Profile {
  const isMeant = facts.family === route.family;
  const ofModel = route.addsTools && isMeant ? DELTAS[facts.toolChanges] : null;
  const perModel = ofModel && route.addsTools === 'by-reference' ? 'by_reference' : ofModel;
  return {
    tool_availability_delta: route.addsTools === 'always' ? 'with_definitions' : perModel,
    native_tool_search: route.toolSearch === true && isMeant && facts.toolSearch,
    lazy_advertisement: false,
    ...(format === 'responses' ? { deferral_needs_search: true } : {}),
    ...overrides,
  };
}

export function inexpressibleOverride(
  format: FormatName,
  overrides: Partial<Profile>,
): [field: string, value: unknown] | undefined {
  const expressible = EXPRESSIBLE[format];
  return Object.entries(overrides).find(
    ([field, value]) => value && !expressible.includes(value === true ? field : value),
  );
}
