// A row for each vendor of a format and each cloud. host.ts says what the fields mean.

import { MARKER_TERMS } from './cache-terms';
import { COMPATIBLE_HOSTS } from './compatible-hosts';
import { type Host, PROMPT_CACHE_KEY, type Route } from './host';

const OPENAI_TOOLS = {
  web_search: { type: 'web_search' },
  code_execution: { type: 'code_interpreter', container: { type: 'auto' } },
};
const CLAUDE_TOOLS = {
  web_search: { type: 'web_search_20250305', name: 'web_search' },
  code_execution: { type: 'code_execution_20250825', name: 'code_execution' },
};
const GEMINI_TOOLS = { web_search: { googleSearch: {} }, code_execution: { codeExecution: {} } };

// Limits that the hosts state in their refusals, as quoted in public issues.
const CHAT_LIMITS: Partial<Route> = {
  mostTools: 128,
  callIds: { pattern: /^.{0,40}$/s, rule: 'at most 40 characters' },
};
const CONVERSE_IDS = { pattern: /^[\w.:-]{1,64}$/, rule: '1 to 64 letters, digits, _ . : or -' };

/** What a format offers wherever its vendor's own models are behind it. */
const GPT: Partial<Route> = {
  family: 'gpt',
  toolSearch: true,
  nativeTools: OPENAI_TOOLS,
  callIds: { pattern: /^.{1,64}$/s, rule: '1 to 64 characters' },
};
const CLAUDE: Partial<Route> = {
  family: 'claude',
  vendorRules: 'for-family',
  addsTools: 'per-model',
  toolSearch: true,
  markers: 'top-level',
  nativeTools: CLAUDE_TOOLS,
  callIds: { pattern: /^[\w-]+$/, rule: 'only letters, digits, _ and -' },
  source: "Anthropic's pages on tool search and on mid-conversation system messages (2026-11-01)",
};
const GEMINI: Partial<Route> = {
  vendorRules: 'always',
  nativeTools: GEMINI_TOOLS,
  mostTools: 512,
  source: '@google/genai 3.12.0: generateContent has no deferral, search or addition',
};
const INTERACTIONS: Partial<Route> = {
  provider: 'google-interactions',
  family: 'gemini',
  vendorRules: 'always',
  addsTools: 'always',
  nativeTools: { web_search: { type: 'google_search' }, code_execution: { type: 'code_execution' } },
  source: '@google/genai 3.12.0: system_input has added_tools; which models have tool search is unconfirmed',
};
const NO_DEFERRAL_ON_CHAT = 'openai 7.83.0: Chat Completions has no deferral, search or addition';

const VERTEX = 'https://aiplatform.googleapis.com/v1/projects/example/locations/global';

/** Any address that no row matches. A vendor's own format is taken for a proxy in front of that vendor. */
export const UNKNOWN_HOST: Host = {
  name: 'openai-compatible',
  routes: {
    responses: { ...GPT, baseUrl: 'https://gateway.example/v1' },
    chat: {
      baseUrl: 'https://gateway.example/v1',
      provider: 'openai-chat',
      markers: 'in-content',
      source: NO_DEFERRAL_ON_CHAT,
    },
    anthropic: { ...CLAUDE, baseUrl: 'https://gateway.example/v1', provider: 'anthropic' },
    gemini: { ...GEMINI, baseUrl: 'https://gateway.example/v1beta', provider: 'google' },
    interactions: { ...INTERACTIONS, baseUrl: 'https://gateway.example/v1beta' },
    converse: { baseUrl: 'https://gateway.example', provider: 'bedrock', vendorRules: 'always', markers: 'in-content' },
  },
  variables: { baseUrls: {}, keys: [] },
  quirks: { stripsBillingLine: true },
  source: "OpenAI's tool search guide; additional_tools is unconfirmed on other hosts",
};

export const HOSTS: Host[] = [
  {
    name: 'openai',
    address: /(^|\.)api\.openai\.com$/,
    homeFor: { family: 'gpt' },
    routes: {
      responses: {
        ...GPT,
        baseUrl: 'https://api.openai.com/v1',
        vendorRules: 'always',
        addsTools: 'always',
        cacheKey: PROMPT_CACHE_KEY,
      },
      chat: {
        ...CHAT_LIMITS,
        cacheKey: PROMPT_CACHE_KEY,
        baseUrl: 'https://api.openai.com/v1',
        provider: 'openai-chat',
        vendorRules: 'always',
        source: NO_DEFERRAL_ON_CHAT,
      },
    },
    prices: 'openai',
    variables: { baseUrls: { OPENAI_BASE_URL: '/v1', OPENAI_API_BASE: '/v1' }, keys: ['OPENAI_API_KEY'], common: true },
    quirks: { demandsPairing: true, strictSchemas: true, laterSystemMessages: true },
    source: "OpenAI's tool search guide; pydantic-ai saw additional_tools work from gpt-4o-mini to gpt-5.6",
  },
  {
    name: 'azure',
    address: /\.azure\.com$/,
    // Azure also serves other vendors' models, and its deployment names are free-form.
    routes: {
      responses: {
        ...GPT,
        baseUrl: 'https://example.openai.azure.com/openai/v1',
        vendorRules: 'for-family',
        addsTools: 'always',
        cacheKey: PROMPT_CACHE_KEY,
      },
      chat: {
        ...CHAT_LIMITS,
        cacheKey: PROMPT_CACHE_KEY,
        baseUrl: 'https://example.openai.azure.com/openai/v1',
        family: 'gpt',
        vendorRules: 'for-family',
      },
      anthropic: { ...CLAUDE, baseUrl: 'https://example.services.ai.azure.com/anthropic/v1' },
    },
    prices: 'azure',
    variables: {
      baseUrls: { AZURE_OPENAI_ENDPOINT: '', AZURE_API_BASE: '' },
      keys: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'],
      addressVaries: true,
      askedForBy: /^AZURE_(OPENAI_ENDPOINT|API_BASE)$/,
      chosenByBaseUrl: true,
      // AzureOpenAI in the npm package openai 6.49.0.
      prefersBaseUrlOf: 'openai',
    },
    ownPaths: { end: /\/openai\/(deployments\/|v1\/|responses).*/, base: 'https://example.openai.azure.com' },
    quirks: { demandsPairing: true, strictSchemas: true, laterSystemMessages: true },
    source: "Azure's tool search page (2026-07-15)",
  },
  {
    name: 'anthropic',
    address: /(^|\.)anthropic\.com$/,
    homeFor: { family: 'claude' },
    routes: {
      anthropic: { ...CLAUDE, baseUrl: 'https://api.anthropic.com/v1', vendorRules: 'always' },
    },
    cache: { any: MARKER_TERMS },
    prices: 'anthropic',
    variables: {
      baseUrls: { ANTHROPIC_BASE_URL: '', ANTHROPIC_API_URL: '', ANTHROPIC_API_BASE: '' },
      keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
      common: true,
    },
    ownPaths: { end: /\/messages\b.*/, base: 'https://api.anthropic.com/v1' },
    quirks: { stripsBillingLine: true, demandsPairing: true },
    source: "Anthropic's page on prompt caching (2026-08-22) and @anthropic-ai/sdk 1.25.0",
  },
  {
    name: 'google',
    address: /^generativelanguage\.googleapis\.com$/,
    homeFor: { family: 'gemini', format: 'gemini' },
    routes: {
      gemini: { ...GEMINI, baseUrl: 'https://generativelanguage.googleapis.com/v1beta' },
      interactions: { ...INTERACTIONS, baseUrl: 'https://generativelanguage.googleapis.com/v1beta' },
      chat: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai' },
    },
    prices: 'google',
    variables: {
      baseUrls: { GOOGLE_GEMINI_BASE_URL: '', GEMINI_API_BASE: '/v1beta' },
      keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
      common: true,
    },
    ownPaths: {
      end: /\/((tunedM|m)odels\/[^/]+:.+|interactions\b.*)/,
      base: 'https://generativelanguage.googleapis.com/v1beta',
    },
    quirks: { signsChatCalls: true },
    source: '@google/genai 3.12.0',
  },
  {
    name: 'vertex',
    address: /(^|-)aiplatform\.(\w+\.rep\.)?googleapis\.com$/,
    homeFor: { ids: /@\d{8}$/ },
    formatFollowsModel: true,
    routes: {
      gemini: { ...GEMINI, baseUrl: `${VERTEX}/publishers/google` },
      anthropic: {
        ...CLAUDE,
        baseUrl: `${VERTEX}/publishers/anthropic`,
        versionInBody: 'vertex-2023-10-16',
        addsTools: 'by-reference',
        nativeTools: { web_search: CLAUDE_TOOLS.web_search },
      },
      chat: { baseUrl: `${VERTEX}/endpoints/openapi` },
    },
    prices: 'google',
    variables: {
      baseUrls: { GOOGLE_VERTEX_BASE_URL: '', ANTHROPIC_VERTEX_BASE_URL: '/v1' },
      keys: ['GOOGLE_VERTEX_API_KEY'],
      addressVaries: true,
    },
    ownPaths: {
      end: /\/(projects\/[^/]+\/locations\/[^/]+\/)?publishers\/.+/,
      base: 'https://aiplatform.googleapis.com/v1',
    },
    quirks: { signsChatCalls: true, shortToolNames: true, widerSchemas: true },
    source: "Google's pages on Claude and on context caching in Vertex AI (2026-08-22)",
  },
  {
    name: 'bedrock',
    address: /^bedrock[\w-]*\..*(amazonaws\.com|api\.aws)$/,
    homeFor: { ids: /(^|\.)(anthropic|amazon)\.|^arn:aws/, format: 'converse' },
    routes: {
      converse: {
        baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com',
        vendorRules: 'always',
        markers: 'in-content',
        callIds: CONVERSE_IDS,
      },
      anthropic: {
        ...CLAUDE,
        baseUrl: 'https://bedrock-mantle.us-east-1.api.aws/anthropic/v1',
        addsTools: 'by-reference',
        nativeTools: {},
      },
      responses: { baseUrl: 'https://bedrock-mantle.us-east-1.api.aws/openai/v1' },
    },
    prices: 'aws',
    variables: {
      baseUrls: {
        AWS_ENDPOINT_URL_BEDROCK_RUNTIME: '',
        ANTHROPIC_BEDROCK_BASE_URL: '',
        AWS_BEDROCK_BASE_URL: '',
        AWS_BEDROCK_RUNTIME_ENDPOINT: '',
      },
      keys: ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'AWS_BEARER_TOKEN_BEDROCK'],
      // Machines that never use Bedrock have these three too.
      askedForBy: /^AWS_(?!CA_BUNDLE$|PAGER$|EC2_METADATA_DISABLED$)/,
      signsRequests: true,
      required: { AWS_REGION: 'us-east-1', AWS_DEFAULT_REGION: 'us-east-1' },
    },
    ownPaths: { end: /\/model\/.+/, base: 'https://bedrock-runtime.us-east-1.amazonaws.com' },
    quirks: {},
    source: '@aws-sdk/client-bedrock-runtime 3.1199.0: Converse cannot defer a tool',
  },
  ...COMPATIBLE_HOSTS,
  UNKNOWN_HOST,
];
