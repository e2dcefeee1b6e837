import { allTools } from '../../scenario/references';
import type { Scenario } from '../../scenario/scenario';
import { isNearMiss, wordsIn } from '../../support/near-miss';
import { matchesGlob } from '../../support/text';

/** The names and globs under which a scenario watches tools. */
function watchedNames({ capabilities, scripts, expect }: Scenario): string[] {
  const gated = [...capabilities, ...scripts.flatMap((script) => script.capabilities)].flatMap(({ tools }) => tools);
  const names = [
    ...gated.flatMap(({ name, native }) => (native ? [] : name)),
    ...expect.flatMap(({ tool }) => tool ?? []),
  ];
  return [...new Set(names)];
}

function resembles(name: string, pattern: string): boolean {
  // MCP clients put the server's name first, as in `mcp__shop__issue_refund`.
  if (['__', '.', '/'].some((separator) => matchesGlob(name, `*${separator}${pattern}`))) return true;
  if (!pattern.includes('*')) return isNearMiss(name, pattern);
  const start = pattern.slice(0, pattern.indexOf('*'));
  return pattern === `${start}*` && isNearMiss(wordsIn(name).slice(0, wordsIn(start).length).join(' '), start);
}

/** For each watched name that matches nothing that was sent, a sent tool that it nearly matches. */
export function nearTools(scenario: Scenario, sent: string[]): [watched: string, sent: string][] {
  const watched = watchedNames(scenario);
  const sentNames = new Set(sent);
  const absent = watched.filter(
    (pattern) => !sentNames.has(pattern) && !sent.some((name) => matchesGlob(name, pattern)),
  );
  if (!absent.length) return [];
  // A tool that the scenario knows by its own name is no misspelling of another.
  const known = [
    ...watched,
    ...allTools(scenario).map(({ name }) => name),
    scenario.loader.name,
    scenario.searchTool.name,
  ];
  const unknown = sent.filter((name) => !known.some((pattern) => matchesGlob(name, pattern)));
  return absent.flatMap((pattern): [string, string][] => {
    const near = unknown.find((name) => resembles(name, pattern));
    return near === undefined ? [] : [[pattern, near]];
  });
}
