// Whole agent programs that need more than a base URL variable. docs/real-agents.md shows the same recipes.

export interface KnownProgram {
  name: string;
  /** Its executable and its package. */
  words: string[];
  /** Lines for a POSIX shell. */
  recipe: string[];
}

export const KNOWN_PROGRAMS: KnownProgram[] = [];

/** The program may be behind `npx`, `env` or `sh -c`. */
export function knownProgramIn(command: string[]): KnownProgram | undefined {
  const words = command.flatMap((argument) => argument.split(/[\s;&|]+/));
  const names = words.map((word) => word.replace(/.*[/\\]/, '').replace(/(@.*|\.(exe|cmd))$/, ''));
  return KNOWN_PROGRAMS.find((program) => program.words.some((word) => names.includes(word)));
}
