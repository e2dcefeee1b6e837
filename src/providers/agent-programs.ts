// Whole agent programs, and how each is pointed at a scripted provider. docs/real-agents.md shows the same recipes.

export interface AgentProgram {
  /** With the version that the recipe was tried on. */
  name: string;
  /** Its executable and its package. */
  words: string[];
  /** Set if it picks a provider by the keys that it finds: the only hosts whose base URL variables it follows. */
  followsOnly?: string[];
  /** Lines for a POSIX shell. */
  recipe: string[];
}

export const AGENT_PROGRAMS: AgentProgram[] = [
  {
    name: 'Codex 0.177',
    words: ['codex'],
    recipe: [
      'CODEX_HOME=$(mktemp -d) wirecheck run -- env CODEX_API_KEY=dummy \\',
      '  codex exec -c openai_base_url={url}/v1 --skip-git-repo-check Hello',
    ],
  },
  {
    name: 'Claude Code 2.1',
    words: ['claude', 'claude-code'],
    recipe: ['CLAUDE_CONFIG_DIR=$(mktemp -d) wirecheck run --provider anthropic -- claude -p Hello'],
  },
  {
    name: 'Gemini CLI 0.72',
    words: ['gemini', 'gemini-cli'],
    recipe: [
      'export GEMINI_CLI_HOME=$(mktemp -d) && mkdir $GEMINI_CLI_HOME/.gemini',
      `echo '{"security":{"auth":{"selectedType":"gemini-api-key"}}}' > $GEMINI_CLI_HOME/.gemini/settings.json`,
      'wirecheck run --provider google -- gemini --skip-trust -p Hello',
    ],
  },
  {
    name: 'opencode 1.19',
    words: ['opencode', 'opencode-ai'],
    followsOnly: ['openai', 'anthropic'],
    recipe: [
      'XDG_DATA_HOME=$(mktemp -d) wirecheck run --provider anthropic -- \\',
      '  opencode run -m anthropic/claude-sonnet-4-6 Hello',
    ],
  },
  {
    name: 'pi 0.73',
    words: ['pi', 'pi-coding-agent'],
    followsOnly: [],
    recipe: [
      "PI_CODING_AGENT_DIR=$(mktemp -d) wirecheck run --provider anthropic -- sh -c '",
      String.raw`  echo "{\"providers\":{\"anthropic\":{\"baseUrl\":\"{url}\"}}}" > $PI_CODING_AGENT_DIR/models.json`,
      "  pi -p Hello'",
    ],
  },
];

/** What may stand before the program's name: a launcher, a flag, a variable that is being set, or a time limit. */
const LEADS_UP = /^(.*\/)?(np[mx]|bunx?|pnpm|yarn|dlx|x|exec|env|timeout|(ba|z)?sh|cmd)$|^-|^\/c$|^\w+=|^\d+[smh]?$/;

export function agentProgramIn(command: string[]): AgentProgram | undefined {
  const starts = command.join(' ').split(/[;&|\n]+/);
  const names = starts.map((line) => {
    const program = line.split(/\s+/).find((word) => word && !LEADS_UP.test(word)) ?? '';
    return program.replace(/.*[/\\]/, '').replace(/(@.*|\.(exe|cmd))$/, '');
  });
  return AGENT_PROGRAMS.find(({ words }) => words.some((word) => names.includes(word)));
}
