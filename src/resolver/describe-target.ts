import type { FormatName } from '../providers/format-names';
import { parseTarget } from '../scenario/target';
import type { Profile } from './plan';
import { profileOf } from './profile';

export interface TargetDescription {
  target: string;
  format: FormatName;
  base_url: string;
  cache: {
    /** What a request must hold to be cached, such as `markers` or the name of a key. Empty if that is automatic. */
    needs: string[];
    /** These two are null where the host states none. */
    minimum_tokens: number | null;
    lifetime_seconds: number | null;
  };
  profile: Profile;
  source: string;
  /** The model's name is of no known family, so the profile claims nothing that depends on the model. */
  unknown_model: boolean;
}

/** Current models, and one for each older profile. */
export const EXAMPLE_TARGETS = [
  'openai:gpt-6.3-astra',
  'openai:gpt-5.6',
  'openai:gpt-5',
  'azure:gpt-5.6',
  'openai-compatible:gpt-5.6',
  'openai-chat:gpt-5.6',
  'moonshot:kimi-k3',
  'moonshot:kimi-k2.6',
  'anthropic:claude-opus-5-6',
  'anthropic:claude-opus-5-5',
  'anthropic:claude-opus-4-8',
  'anthropic:claude-fable-5',
  'anthropic:claude-sonnet-5-6',
  'anthropic:claude-sonnet-4-6',
  'anthropic:claude-haiku-5-5',
  'anthropic:claude-sonnet-4-0',
  'google:gemini-4-argon',
  'google:gemini-3-flash-preview',
  'google-interactions:gemini-3.8-flash',
  'bedrock:us.anthropic.claude-sonnet-4-6',
  'vertex:claude-opus-4-8',
  'vertex:gemini-3-flash-preview',
  'openrouter:anthropic/claude-sonnet-4.6',
  'deepseek:deepseek-v4-flash',
  'xai:grok-4',
  'mistral:mistral-large-latest',
  'groq:openai/gpt-oss-120b',
  'qwen:qwen3-max',
  'zai:glm-5.2',
  'minimax:MiniMax-M2.7',
];

export function describeTarget(name: string): TargetDescription {
  const target = parseTarget(name);
  const { format, route, host, facts, cacheTerms } = target;
  const source = route.source ?? host.source;
  const unknown_model = Boolean(route.addsTools ?? route.toolSearch) && facts.family !== route.family;
  const key = route.cacheKey && route.cacheKey.need !== 'optional' ? [route.cacheKey.name] : [];
  const cache = {
    needs: cacheTerms.writes === 'at-markers' ? ['markers', ...key] : key,
    minimum_tokens: cacheTerms.minimumTokens ?? null,
    lifetime_seconds: cacheTerms.lifetime ?? null,
  };
  return {
    target: target.label,
    format,
    base_url: target.baseUrl,
    cache,
    profile: profileOf(target),
    source,
    unknown_model,
  };
}
