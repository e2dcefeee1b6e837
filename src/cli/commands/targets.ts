import { type Command, Option } from 'commander';
import { tableLines, wrap } from '../../report/text/layout';
import { describeTarget, EXAMPLE_TARGETS, type TargetDescription } from '../../resolver/describe-target';
import { print } from '../terminal';

const UNKNOWN_MODEL =
  'This model is of no known family, so it gets the safest values. Check its spelling, or set "profile" on the target.';

function table(targets: TargetDescription[]): string[] {
  const rows = targets.map(({ target, format, profile }) => [
    target,
    format,
    String(profile.tool_availability_delta),
    String(profile.native_tool_search),
  ]);
  return [
    ...tableLines([['target', 'format', 'tool_availability_delta', 'native_tool_search'], ...rows]),
    '',
    'Other models of these families work too. "wirecheck targets provider:model" shows one, with its source.',
  ].flatMap((line) => (line ? wrap(line, 0) : line));
}

function details({ target, format, profile, source, unknown_model }: TargetDescription): string[] {
  const rows = [['format', format], ...Object.entries(profile).map(([field, value]) => [field, String(value)])];
  return [
    ...wrap(target, 0),
    ...tableLines(rows).map((line) => `  ${line}`),
    ...wrap(`Source: ${source}.`, 2, 2),
    ...(unknown_model ? wrap(UNKNOWN_MODEL, 2) : []),
  ];
}

export function addTargets(program: Command): void {
  program
    .command('targets')
    .description('print the resolved profile of one target, or of the current models')
    .argument('[target]', 'provider:model')
    .addOption(new Option('--format <format>', 'format of the output').choices(['text', 'json']).default('text'))
    .action((name: string | undefined, { format }: { format: string }) => {
      const described = name === undefined ? EXAMPLE_TARGETS.map(describeTarget) : describeTarget(name);
      if (format === 'json') print(`${JSON.stringify(described, null, 2)}\n`);
      else print(`${(Array.isArray(described) ? table(described) : details(described)).join('\n')}\n`);
    });
}
