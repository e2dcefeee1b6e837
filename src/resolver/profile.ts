// What each model can do to reveal a tool. Where support is unconfirmed, a profile takes the value that is valid anyway.
import { claudeModel } from '../providers/models/claude';
import { kimiModel } from '../providers/models/kimi';
import { openAiModel } from '../providers/models/openai';
import type { Provider, Target } from '../scenario/scenario';
import type { FormatName } from '../wire/prompt';

export interface Profile {
  tool_availability_delta: 'with_definitions' | 'by_reference' | null;
  native_tool_search: boolean;
  lazy_advertisement: boolean;
}

interface ProviderFacts {
  format: FormatName;
  /** Set where the profile depends on the model. Returns nothing for a name of no known family. */
  family?(model: string): object | undefined;
  delta?(model: string): Profile['tool_availability_delta'];
  nativeSearch?(model: string): boolean | undefined;
  source: string;
}

const openAiSearch = (model: string): boolean | undefined => openAiModel(model)?.toolSearch;
const CLAUDE_DELTAS = {
  none: null,
  unconfirmed: null,
  reference: 'by_reference',
  definition: 'with_definitions',
} as const;

export const PROVIDER_FACTS: Record<Provider, ProviderFacts> = {
  openai: {
    format: 'responses',
    family: openAiModel,
    delta: () => 'with_definitions',
    nativeSearch: openAiSearch,
    source: "OpenAI's tool search guide; pydantic-ai saw additional_tools work from gpt-4o-mini to gpt-5.6",
  },
  azure: {
    format: 'responses',
    family: openAiModel,
    delta: () => 'with_definitions',
    nativeSearch: openAiSearch,
    source: "Azure's tool search page (2026-07-15)",
  },
  'openai-compatible': {
    format: 'responses',
    family: openAiModel,
    nativeSearch: openAiSearch,
    source: "OpenAI's tool search guide; additional_tools is unconfirmed on other hosts",
  },
  'openai-chat': { format: 'chat', source: 'openai 7.83.0: Chat Completions has no deferral, search or addition' },
  moonshot: {
    format: 'chat',
    family: kimiModel,
    delta: (model) => (kimiModel(model)?.messageTools ? 'with_definitions' : null),
    source: '@ai-sdk/moonshotai 3.0.98: K3 and later take a message with tools',
  },
  anthropic: {
    format: 'anthropic',
    family: claudeModel,
    delta: (model) => CLAUDE_DELTAS[claudeModel(model)?.toolChanges ?? 'none'],
    nativeSearch: (model) => claudeModel(model)?.toolSearch,
    source: "Anthropic's pages on tool search and on mid-conversation system messages (2026-11-01)",
  },
  google: { format: 'gemini', source: '@google/genai 3.12.0: generateContent has no deferral, search or addition' },
  bedrock: { format: 'converse', source: '@aws-sdk/client-bedrock-runtime 3.1199.0: Converse cannot defer a tool' },
};

/** The values that each format has a wire shape for, beside `null` and `false`. */
const EXPRESSIBLE: Record<FormatName, string[]> = {
  responses: ['with_definitions', 'native_tool_search'],
  chat: ['with_definitions'],
  anthropic: ['with_definitions', 'by_reference', 'native_tool_search', 'lazy_advertisement'],
  gemini: [],
  converse: [],
};

export function profileOf({ provider, model, overrides }: Target): Profile {
  const facts = PROVIDER_FACTS[provider];
  return {
    tool_availability_delta: facts.delta?.(model) ?? null,
    native_tool_search: facts.nativeSearch?.(model) ?? false,
    lazy_advertisement: false,
    ...overrides,
  };
}

export function inexpressibleOverride({ provider, overrides }: Target): [field: string, value: unknown] | undefined {
  const expressible = EXPRESSIBLE[PROVIDER_FACTS[provider].format];
  return Object.entries(overrides).find(
    ([field, value]) => value && !expressible.includes(value === true ? field : value),
  );
}
