const TARGETS = ['*', 'openai-chat:gpt-5', 'bedrock:claude-sonnet-4-6', 'anthropic:claude-sonnet-4-0'];
const SIMULATE = ['simulate', 'fixtures/mixed-corpus.scenario.json', ...TARGETS.map((it) => `--target=${it}`)];

/** Traffic in every format, for `check` to read. */
export const SAMPLE_LOG = 'dist/sample.jsonl';

/** What only --format, --report and --snapshot need. bin/wirecheck.js looks for those options, and for --scenario. */
const OPTIONAL = 'github|html|junit|markdown|sarif|folder';

/**
 * `warmUp` has the command lines whose bytecode a bundle starts with, and `omits` the imports that it does without.
 * They are built in this order, since the first writes the sample log.
 */
export const CLI_BUNDLES = {
  all: {
    warmUp: [
      [...SIMULATE, '--emit', SAMPLE_LOG],
      ['diff', 'fixtures', 'fixtures'],
      ['run', 'fixtures/agent/shop.scenario.json', '--', process.execPath, 'fixtures/agent/agent.mjs'],
    ],
  },
  simulate: {
    omits: new RegExp(`^\\./(${OPTIONAL}|commands/(?!simulate).*)$`),
    warmUp: [SIMULATE, ['simulate', 'fixtures/lazy-advertisement.scenario.json']],
  },
  check: {
    omits: new RegExp(`^\\./(${OPTIONAL}|commands/(?!check).*)$|/scenario/parse$`),
    warmUp: [['check', 'fixtures', SAMPLE_LOG]],
  },
};
