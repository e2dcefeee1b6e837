import { type Command, Option } from 'commander';
import { tableLines, wrap } from '../../report/text/layout';
import { describeTarget, EXAMPLE_TARGETS, type TargetDescription } from '../../resolver/describe-target';
import { counted } from '../../support/text';
import { print } from '../terminal';

const UNKNOWN_MODEL =
  'This model is of no known family, so it gets the safest values. Check its spelling, or set "profile" on the target.';

const cacheNeeds = ({ cache }: TargetDescription): string => cache.needs.join(', ') || 'nothing';

function table(targets: TargetDescription[]): string[] {
  const rows = targets.map((it) => [
    it.target,
    it.format,
    it.profile.tool_availability_delta ?? 'none',
    it.profile.native_tool_search ? 'native' : 'local',
    cacheNeeds(it),
  ]);
  return [
    ...tableLines([['target', 'format', 'reveal channel', 'search', 'cache needs'], ...rows]),
    '',
    'Other models of these families work too. "wirecheck targets provider:model" shows one, with its source.',
  ].flatMap((line) => (line ? wrap(line, 0) : line));
}

function details(description: TargetDescription): string[] {
  const { target, format, base_url, cache, profile, source, unknown_model } = description;
  const rows = [
    ['format', format],
    ['cache needs', cacheNeeds(description)],
    ['cache minimum', cache.minimum_tokens ? counted(cache.minimum_tokens, 'token') : 'not stated'],
    ['cache lifetime', cache.lifetime_seconds ? counted(cache.lifetime_seconds / 60, 'minute') : 'not stated'],
    ...Object.entries(profile).map(([field, value]) => [field, String(value)]),
  ];
  return [
    ...wrap(target, 0),
    ...wrap(base_url, 2),
    ...tableLines(rows).map((line) => `  ${line}`),
    ...wrap(`Source: ${source}.`, 2, 2),
    ...(unknown_model ? wrap(UNKNOWN_MODEL, 2) : []),
  ];
}

export function addTargets(program: Command): void {
  program
    .command('targets')
    .description('show how a model reveals tools and caches, or list the current models')
    .argument('[target]', 'provider:model')
    .addOption(new Option('--format <format>', 'format of the output').choices(['text', 'json']).default('text'))
    .action((name: string | undefined, { format }: { format: string }) => {
      const described = name === undefined ? EXAMPLE_TARGETS.map(describeTarget) : describeTarget(name);
      if (format === 'json') print(`${JSON.stringify(described, null, 2)}\n`);
      else print(`${(Array.isArray(described) ? table(described) : details(described)).join('\n')}\n`);
    });
}
