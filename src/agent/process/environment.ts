// The agent's environment: every base URL leads to loopback, and no real provider credential is left.
import { devNull } from 'node:os';

export type Environment = Record<string, string | undefined>;

const DUMMY = 'wirecheck-dummy-key';

/** Aliases are set too, since LangChain prefers them. */
const BASE_URLS = {
  WIRECHECK_URL: '',
  OPENAI_BASE_URL: '/v1',
  OPENAI_API_BASE: '/v1',
  ANTHROPIC_BASE_URL: '',
  ANTHROPIC_API_URL: '',
  ANTHROPIC_API_BASE: '',
  ANTHROPIC_BEDROCK_BASE_URL: '',
  GOOGLE_GEMINI_BASE_URL: '',
  GOOGLE_VERTEX_BASE_URL: '',
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: '',
};

const DUMMY_KEYS = [
  'OPENAI_API_KEY',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_BEARER_TOKEN_BEDROCK',
];

/** Providers and gateways whose usual key is `<NAME>_API_KEY`, and that no variable above leads to loopback. */
const OTHER_VENDORS = [
  'AI_GATEWAY',
  'AZURE',
  'AZURE_OPENAI',
  'CEREBRAS',
  'CO',
  'COHERE',
  'DASHSCOPE',
  'DEEPINFRA',
  'DEEPSEEK',
  'FIREWORKS',
  'GOOGLE_VERTEX',
  'GROQ',
  'HELICONE',
  'HUGGINGFACE',
  'KIMI',
  'LITELLM',
  'MISTRAL',
  'MOONSHOT',
  'NVIDIA',
  'OPENROUTER',
  'PERPLEXITY',
  'PORTKEY',
  'PYDANTIC_AI_GATEWAY',
  'TOGETHER',
  'TOGETHER_AI',
  'XAI',
];

/** Empty, not unset: dotenv files fill unset variables, and a dummy could make an agent pick that vendor. */
const EMPTIED = [
  ...OTHER_VENDORS.map((vendor) => `${vendor}_API_KEY`),
  'VERCEL_OIDC_TOKEN',
  'HF_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'AWS_SESSION_TOKEN',
  // A proxy may hold a password or add a key, and would be sent the loopback traffic.
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
];

const FIXED = {
  NO_PROXY: '127.0.0.1,localhost',
  no_proxy: '127.0.0.1,localhost',
  // The cloud SDKs would otherwise find credentials in files or at the metadata service.
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_EC2_METADATA_DISABLED: 'true',
  GOOGLE_APPLICATION_CREDENTIALS: devNull,
  // These upload traces to a fixed address.
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
};

const VENDORS = [
  'OPENAI',
  'ANTHROPIC',
  'CLAUDE',
  'GEMINI',
  'GOOGLE',
  'VERTEX',
  'AWS',
  'BEDROCK',
  'LLM',
  ...OTHER_VENDORS,
];
const VENDOR_NAME = new RegExp(`(^|_)(${VENDORS.join('|')})_`, 'i');
const SECRET_NAME = /(^|_)((API)?KEYS?|TOKEN|SECRET|PASSWORD|CREDENTIALS?|HEADERS)(_|$)/i;
/** Keys of OpenAI, Anthropic and their imitators, Google, AWS, Bedrock, Groq, xAI and Vercel, under any name. */
const KEY_SHAPE = /(^|[\s"=,:])(sk-|AIza|AKIA|ASIA|ABSK|gsk_|xai-|vck_)[\w-]{16}/;
/** An SDK fails on these if they are empty. The last two make it refuse or ignore a custom endpoint. */
const UNSET = /^AWS_((DEFAULT_)?PROFILE|ROLE_|WEB_IDENTITY_|CONTAINER_|USE_\w+_ENDPOINT|IGNORE_CONFIGURED_)/i;
/** A shorter value, such as "true" or "none", is no key. */
const SHORTEST_SECRET = 12;

const setAll = (names: string[], value: string): Environment => Object.fromEntries(names.map((name) => [name, value]));

function withoutSecrets(inherited: Environment): Environment {
  const entries = Object.entries(inherited).filter(([name]) => !UNSET.test(name));
  const isSecret = (name: string): boolean =>
    EMPTIED.includes(name) || (VENDOR_NAME.test(name) && SECRET_NAME.test(name));
  // Only what looks generated is hunted under other names: a path or a URL may be shared for good reasons.
  const secrets = entries.flatMap(([name, value = '']) =>
    isSecret(name) && value.length >= SHORTEST_SECRET && !/^[/.~]|:[/\\]/.test(value) ? value : [],
  );
  const holdsSecret = (value: string): boolean =>
    KEY_SHAPE.test(value) || secrets.some((secret) => value.includes(secret));
  return Object.fromEntries(
    entries.map(([name, value = '']) => [name, isSecret(name) || holdsSecret(value) ? '' : value]),
  );
}

export function agentEnvironment(inherited: Environment, url: string): Environment {
  const usesAzure = inherited.AZURE_OPENAI_ENDPOINT;
  return {
    ...withoutSecrets(inherited),
    ...setAll(EMPTIED, ''),
    ...setAll(DUMMY_KEYS, DUMMY),
    ...Object.fromEntries(Object.entries(BASE_URLS).map(([name, path]) => [name, url + path])),
    ...(usesAzure ? { AZURE_OPENAI_ENDPOINT: url, AZURE_OPENAI_API_KEY: DUMMY } : {}),
    ...FIXED,
    AWS_REGION: inherited.AWS_REGION || 'us-east-1',
    AWS_DEFAULT_REGION: inherited.AWS_DEFAULT_REGION || 'us-east-1',
  };
}
