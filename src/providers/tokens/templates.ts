// Groups of models that share a tokenizer and a chat template. scripts/fit-tokens.mjs fits the rates of each.
import type { Service } from '..';
import type { FormatName } from '../format-names';

interface Template {
  models: RegExp;
  format?: FormatName;
  host?: string;
  /** Thinking from before the newest user turn is still read. A host's cache terms may say otherwise. */
  keepsThinking?: boolean;
}

/** The first that matches applies. */
const TEMPLATES = {
  claude3Haiku: { models: /claude-3.*haiku/i },
  claude3: { models: /claude-(3|\w+-4(?![-.]([5-9]|\d\d)(?!\d)))/i },
  claude45: { models: /claude-\w+-4[-.][56]/i },
  claude47: { models: /claude-\w+-4[-.]7/i },
  claude5: { models: /claude/i },
  gptOss: { models: /gpt-oss/i },
  gpt4Chat: { models: /gpt-[34]/i, format: 'chat' },
  gpt4: { models: /gpt-[34]/i },
  // A router, which takes `openai/gpt-5`, sends it on to Responses.
  gpt5Chat: { models: /^(gpt-\d|o\d)/i, format: 'chat' },
  gpt5: { models: /gpt-5(?!\.([6-9]|\d\d))|\bo\d/i },
  gpt56: { models: /gpt-\d/i, keepsThinking: true },
  gemini20: { models: /gemini-(1|2\.0)/i },
  gemini25: { models: /gemini-2/i },
  // Vertex AI's usage leaves thought signatures out.
  gemini3Vertex: { models: /gemini/i, host: 'vertex' },
  gemini3: { models: /gemini/i, keepsThinking: true },
  deepseek: { models: /deepseek/i, keepsThinking: true },
  nova1: { models: /\bnova-(?!\d)/i },
  nova2: { models: /\bnova-/i },
  grok3: { models: /grok-[23]/i, format: 'chat' },
  grok4: { models: /grok/i },
  mistral: { models: /(mi|mini|magi|code|dev)stral|pixtral/i },
  qwen35: { models: /qwen-?(3[.-][5-9](?!\d*b)|3-coder|[4-9])/i },
  qwen: { models: /qwen/i },
  glm: { models: /glm-/i },
  llama4: { models: /llama-?4/i },
  llama: { models: /llama/i },
  other: { models: /(?:)/ },
} satisfies Record<string, Template>;

export type TemplateName = keyof typeof TEMPLATES;

export function templateOf({ model, format, host }: Service): Template & { name: TemplateName } {
  const fits = (row: Template): boolean =>
    (row.format ?? format) === format && (row.host ?? host.name) === host.name && row.models.test(model);
  const name = (Object.keys(TEMPLATES) as TemplateName[]).find((it) => fits(TEMPLATES[it])) as TemplateName;
  return { name, ...TEMPLATES[name] };
}
