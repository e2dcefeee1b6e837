import type { Command } from 'commander';
import { RULES } from '../../check/rules';
import { wrap } from '../../report/text/layout';
import { RULE_IDS, type RuleId } from '../../scenario/rule-ids';
import { InputError } from '../../support/input-error';
import { suggest } from '../../support/text';
import { print } from '../terminal';

function definitionList(entries: [term: string, meaning: string][]): string[] {
  const width = Math.max(...entries.map(([term]) => term.length)) + 2;
  return entries.flatMap(([term, meaning]) => wrap(term.padEnd(width) + meaning, 2, width));
}

function explanation(id: RuleId): string[] {
  const { summary, explanation: paragraphs, causes } = RULES[id];
  const text = paragraphs.flatMap((paragraph) => ['', ...wrap(paragraph, 0)]);
  return [
    ...wrap(`${id}: ${summary}`, 0),
    ...text,
    ...(causes ? ['', 'Causes:', ...definitionList(Object.entries(causes))] : []),
  ];
}

function linesFor(written: string | undefined): string[] {
  if (written === undefined) return definitionList(RULE_IDS.map((id) => [id, RULES[id].summary]));
  const name = written.toLowerCase();
  // Reports show a cause beside its rule, so either may be what was typed.
  const id = RULE_IDS.find((it) => it === name) ?? RULE_IDS.find((it) => Object.hasOwn(RULES[it].causes ?? {}, name));
  if (!id) throw new InputError(`No rule "${written}". ${suggest(name, RULE_IDS)}`);
  return explanation(id);
}

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description('explain a rule, or list them all')
    .argument('[rule]')
    .action((name: string | undefined) => print(`${linesFor(name).join('\n')}\n`));
}
