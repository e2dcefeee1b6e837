// Vendors and gateways with no row in `HOSTS`. Only the names of their keys are known, so `run` can withhold them.

/** The usual key of each is `<NAME>_API_KEY`. From litellm's provider pages and from models.dev. */
export const OTHER_VENDORS: string[] = `
  AI_GATEWAY ANYSCALE AZURE_AI BASETEN CEREBRAS CLOUDFLARE CO CODEX COHERE DATABRICKS DEEPINFRA FIREWORKS FIREWORKS_AI
  HELICONE HUGGINGFACE HYPERBOLIC LITELLM LITELLM_PROXY LLAMA MINIMAX NEBIUS NOVITA NVIDIA NVIDIA_NIM OLLAMA OPENCODE
  PERPLEXITY PERPLEXITYAI PORTKEY PYDANTIC_AI_GATEWAY REPLICATE REQUESTY SAMBANOVA TOGETHER TOGETHER_AI TOGETHERAI
  VENICE VERCEL_AI_GATEWAY ZAI ZHIPU ZHIPUAI`
  .trim()
  .split(/\s+/);

/** Keys that follow no such pattern. */
export const OTHER_KEYS: string[] = [
  'ANTHROPIC_OAUTH_TOKEN',
  'AWS_SESSION_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'COPILOT_GITHUB_TOKEN',
  'HF_TOKEN',
  'VERCEL_OIDC_TOKEN',
];

/** Words that mark a variable as a provider's, beside the names of hosts and vendors. */
export const VENDOR_WORDS: string[] = ['AWS', 'CLAUDE', 'GEMINI', 'LLM'];

/** How keys of OpenAI, Anthropic and their imitators, Google, AWS, Bedrock, Groq, xAI and Vercel begin. */
export const KEY_PREFIXES: string[] = ['sk-', 'AIza', 'AKIA', 'ASIA', 'ABSK', 'gsk_', 'xai-', 'vck_'];
