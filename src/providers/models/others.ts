// The families of which only a few facts are known.
import { MARKER_TERMS } from '../cache-terms';
import type { Family } from './facts';

export const OTHER_FAMILIES: Family[] = [
  {
    name: 'kimi',
    ids: [/kimi-k(?<major>\d+)(?:\.(?<minor>\d+))?/i],
    source: "@ai-sdk/moonshotai 3.0.98 and Kimi's page on context caching",
    rows: [
      { cache: { minimumTokens: 256 }, demandsResults: true },
      { since: '2', contextWindow: 262_144 },
      // github.com/MoonshotAI/kimi-agent-sdk/issues/169
      { ids: /kimi-k2\.[56]/i, thinksByDefault: 'yes', demandsReasoning: true },
      { since: '3', toolChanges: 'definition', contextWindow: undefined },
    ],
  },
  {
    name: 'deepseek',
    ids: [/deepseek-(?:v(?<major>\d+))?/i],
    source: "DeepSeek's guide to thinking mode, and public recordings",
    rows: [
      { since: '4', thinksByDefault: 'likely' },
      { ids: /reasoner/i, thinksByDefault: 'yes' },
    ],
  },
  {
    name: 'nova',
    ids: [/\bnova-(?:(?<major>\d)-)?/i],
    source: "Bedrock's page on prompt caching",
    // github.com/danny-avila/LibreChat/issues/13838
    rows: [{ cache: MARKER_TERMS, cachePoints: 'not-in-tools' }],
  },
  {
    // Its ARN hides the model. Nearly all that stand behind one are Claude or Nova, which both need markers.
    name: 'inference-profile',
    ids: [/:application-inference-profile\//],
    source: "Bedrock's pages on inference profiles and on prompt caching",
    rows: [{ cache: MARKER_TERMS }],
  },
  { name: 'grok', ids: [/\bgrok-(?<major>\d+)?/i], source: "xAI's page on prompt caching", rows: [] },
  { name: 'qwen', ids: [/\bqwen(?<major>\d+)?/i], source: "Alibaba Cloud's page on the context cache", rows: [] },
  {
    name: 'mistral',
    ids: [/\b(?:mistral|ministral|magistral|codestral|devstral|pixtral)/i],
    source: "pydantic-ai's Bedrock model, and Bedrock's page on prompt caching",
    rows: [{ refusedBesideResult: 'anything', cachePoints: 'nowhere' }],
  },
  {
    name: 'llama',
    ids: [/llama/i],
    source: "pydantic-ai's Bedrock model, and Bedrock's page on prompt caching",
    rows: [{ refusedBesideResult: 'anything', cachePoints: 'nowhere' }],
  },
];
