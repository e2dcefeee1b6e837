export const MIB: number = 2 ** 20;

/** Set well above real use. docs/logs.md and docs/scenarios.md state them. */
export const LIMITS = {
  /** One request with its envelope. Providers take 32 to 100 MB. */
  entryBytes: 128 * MIB,
  /** A cassette is parsed whole. */
  cassetteBytes: 192 * MIB,
  scenarioBytes: 16 * MIB,
  /** In one list of a request: its tools, its system text or its history. Anthropic takes 100,000 messages. */
  blocks: 200_000,
  /** In one message, tool or field. Each costs a token at least, so no model's window holds more. */
  values: 2_000_000,
  nesting: 200,
  steps: 5000,
  /** How long a chain of `extends` can be. */
  bases: 32,
  yamlAliases: 10_000,
  /** Deflate cannot pass 1,032. The ratio is judged once the output is larger than `gzipFreeBytes`. */
  gzipRatio: 400,
  gzipFreeBytes: 32 * MIB,
} as const;
