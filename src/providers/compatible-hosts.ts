// A row for each host that serves its models in other vendors' formats. host.ts says what the fields mean.
import { MARKER_TERMS } from './cache-terms';
import { type CacheKey, type Host, PROMPT_CACHE_KEY } from './host';

/** As its refusals state it, quoted in public issues. */
const MISTRAL_IDS = { pattern: /^[a-z\d]{9}$/i, rule: 'exactly 9 letters or digits' };
const SESSION_ID: CacheKey = { in: 'body', name: 'session_id', need: 'advised' };

export const COMPATIBLE_HOSTS: Host[] = [
  {
    name: 'moonshot',
    address: /(^|\.)(moonshot\.(ai|cn)|kimi\.(com|ai))$/,
    homeFor: { family: 'kimi' },
    routes: {
      chat: {
        baseUrl: 'https://api.moonshot.ai/v1',
        family: 'kimi',
        addsTools: 'per-model',
        nativeTools: { web_search: { type: 'builtin_function', function: { name: '$web_search' } } },
      },
    },
    prices: 'moonshotai',
    variables: {
      baseUrls: { MOONSHOT_API_BASE: '/v1' },
      keys: ['MOONSHOT_API_KEY', 'KIMI_API_KEY'],
      addressVaries: true,
    },
    quirks: {
      onlyFamily: 'kimi',
      demandsPairing: true,
      reasoningContent: 'replayed',
      laterSystemMessages: true,
      messageTools: true,
      refusesEmptyTurns: true,
      refusesToolReferences: true,
    },
    source: '@ai-sdk/moonshotai 3.0.98: K3 and later take a message with tools',
  },
  {
    name: 'openrouter',
    address: /(^|\.)openrouter\.ai$/,
    routes: {
      chat: { baseUrl: 'https://openrouter.ai/api/v1', markers: 'in-content', cacheKey: SESSION_ID },
      responses: { baseUrl: 'https://openrouter.ai/api/v1', markers: 'top-level', cacheKey: SESSION_ID },
    },
    cache: { any: { oftenMisses: true }, qwen: MARKER_TERMS },
    prices: 'openrouter',
    variables: { baseUrls: { OPENROUTER_BASE_URL: '/v1', OPENROUTER_API_BASE: '/v1' }, keys: ['OPENROUTER_API_KEY'] },
    quirks: { demandsPairing: true, stripsBillingLine: true },
    source: "OpenRouter's guide to prompt caching (OpenRouterTeam/docs c26125a)",
  },
  {
    name: 'deepseek',
    address: /(^|\.)deepseek\.com$/,
    routes: { chat: { baseUrl: 'https://api.deepseek.com' }, responses: { baseUrl: 'https://api.deepseek.com' } },
    cache: { any: { minimumTokens: 128, step: 128 } },
    prices: 'deepseek',
    variables: { baseUrls: { DEEPSEEK_BASE_URL: '', DEEPSEEK_API_BASE: '' }, keys: ['DEEPSEEK_API_KEY'] },
    quirks: {
      onlyFamily: 'deepseek',
      demandsPairing: true,
      reasoningContent: 'required',
      refusesForcedToolWhileThinking: true,
      outputsFollowCalls: true,
      refusesDeveloperRole: true,
      demandsObjectSchemas: true,
    },
    source: "DeepSeek's guide to its context cache; the step is from public recordings",
  },
  {
    name: 'xai',
    address: /(^|\.)x\.ai$/,
    routes: {
      chat: { baseUrl: 'https://api.x.ai/v1', cacheKey: { in: 'header', name: 'x-grok-conv-id', need: 'advised' } },
      responses: { baseUrl: 'https://api.x.ai/v1', cacheKey: { ...PROMPT_CACHE_KEY, need: 'advised' } },
    },
    cache: { any: { step: 64 } },
    prices: 'x-ai',
    variables: { baseUrls: { XAI_BASE_URL: '/v1', XAI_API_BASE: '/v1' }, keys: ['XAI_API_KEY'] },
    quirks: { demandsPairing: true },
    source: "xAI's page on prompt caching; the step is from public recordings",
  },
  {
    name: 'mistral',
    address: /(^|\.)mistral\.ai$/,
    routes: {
      chat: {
        baseUrl: 'https://api.mistral.ai/v1',
        callIds: MISTRAL_IDS,
        cacheKey: { ...PROMPT_CACHE_KEY, need: 'required' },
      },
    },
    cache: { any: { minimumTokens: 64, step: 16, oftenMisses: true } },
    prices: 'mistral',
    variables: { baseUrls: { MISTRAL_BASE_URL: '/v1', MISTRAL_API_BASE: '/v1' }, keys: ['MISTRAL_API_KEY'] },
    quirks: {
      demandsPairing: true,
      marksPrefill: true,
      refusesUserAfterResult: true,
      refusesEmptyTurns: true,
      filesInResults: true,
      documentUrls: true,
    },
    source:
      "Mistral's page on prompt caching (mistralai/platform-docs-public 222f4ba9); the step is from public recordings",
  },
  {
    name: 'groq',
    address: /(^|\.)groq\.com$/,
    routes: { chat: { baseUrl: 'https://api.groq.com/openai/v1', mostTools: 128 } },
    cache: { any: { step: 256, lifetime: 7200, oftenMisses: true } },
    prices: 'groq',
    variables: { baseUrls: { GROQ_BASE_URL: '', GROQ_API_BASE: '/openai/v1' }, keys: ['GROQ_API_KEY'] },
    quirks: {},
    source: "Groq's page on prompt caching; the step is from public recordings",
  },
  {
    name: 'qwen',
    address: /^dashscope[\w-]*\.aliyuncs\.com$/,
    routes: { chat: { baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', markers: 'in-content' } },
    cache: { any: { minimumTokens: 1024, mayNeedMarkers: true } },
    variables: {
      baseUrls: { DASHSCOPE_API_BASE: '/v1' },
      keys: ['DASHSCOPE_API_KEY', 'ALIBABA_API_KEY'],
      addressVaries: true,
    },
    quirks: {},
    source: "Alibaba Cloud's page on the context cache",
  },
  {
    name: 'zai',
    address: /(^|\.)z\.ai$/,
    routes: { chat: { baseUrl: 'https://api.z.ai/api/paas/v4' } },
    prices: 'zai',
    variables: { baseUrls: { ZAI_API_BASE: '/v1' }, keys: ['ZAI_API_KEY'] },
    quirks: { reasoningContent: 'replayed' },
    source: "Z.ai's page on context caching",
  },
  {
    name: 'minimax',
    address: /(^|\.)minimax(\.io|i\.com)$/,
    routes: {
      chat: { baseUrl: 'https://api.minimax.io/v1' },
      anthropic: { baseUrl: 'https://api.minimax.io/anthropic/v1', markers: 'in-content' },
    },
    cache: { any: { minimumTokens: 512 } },
    prices: 'minimax',
    variables: { baseUrls: { MINIMAX_API_BASE: '/v1' }, keys: ['MINIMAX_API_KEY'] },
    quirks: {},
    source: "MiniMax's two pages on prompt caching",
  },
];
