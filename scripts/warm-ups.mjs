const TARGETS = ['*', 'openai-chat:gpt-5', 'bedrock:claude-sonnet-4-6', 'anthropic:claude-sonnet-4-0'];
const SIMULATE = ['simulate', 'fixtures/mixed-corpus.scenario.json', ...TARGETS.map((it) => `--target=${it}`)];

/** For each bytecode cache, the command lines whose code it should hold. bin/wirecheck.js picks one by the command. */
export const WARM_UPS = {
  simulate: [SIMULATE, ['simulate', 'fixtures/lazy-advertisement.scenario.json']],
  // A recording may be in any format, and `simulate` is the shortest way through all of their readers.
  check: [SIMULATE, ['check', 'fixtures']],
  run: [SIMULATE, ['run', 'fixtures/agent/shop.scenario.json', '--', process.execPath, 'fixtures/agent/agent.mjs']],
  other: [['diff', 'fixtures', 'fixtures']],
};
