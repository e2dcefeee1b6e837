export const MIB: number = 2 ** 20;

/** Set well above real use. docs/recordings.md and docs/scenarios.md state them. */
export const LIMITS = {
  /** One request with its envelope. Providers take 32 to 100 MB. */
  entryBytes: 128 * MIB,
  /** A cassette is parsed whole. */
  cassetteBytes: 192 * MIB,
  scenarioBytes: 16 * MIB,
  nesting: 200,
  steps: 5000,
  yamlAliases: 10_000,
  /** Deflate cannot pass 1,032. The ratio is judged once the output is larger than `gzipFreeBytes`. */
  gzipRatio: 400,
  gzipFreeBytes: 32 * MIB,
} as const;
