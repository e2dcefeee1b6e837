const TARGETS = ['*', 'openai-chat:gpt-5', 'bedrock:claude-sonnet-4-6', 'anthropic:claude-sonnet-4-0'];
const SIMULATE = ['simulate', 'fixtures/mixed-corpus.scenario.json', ...TARGETS.map((it) => `--target=${it}`)];

/** Traffic in every format, for `check` to read. */
export const SAMPLE_LOG = 'dist/sample.jsonl';
export const WRITE_SAMPLE_LOG = [...SIMULATE, '--emit', SAMPLE_LOG];

/** For each bytecode cache, the command lines whose code it should hold. bin/wirecheck.js picks one by the command. */
export const WARM_UPS = {
  simulate: [SIMULATE, ['simulate', 'fixtures/lazy-advertisement.scenario.json']],
  check: [['check', 'fixtures', SAMPLE_LOG]],
  run: [SIMULATE, ['run', 'fixtures/agent/shop.scenario.json', '--', process.execPath, 'fixtures/agent/agent.mjs']],
  other: [['diff', 'fixtures', 'fixtures']],
};
