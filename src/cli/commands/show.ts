import { type Command, InvalidArgumentError } from 'commander';
import { type ShowOptions, show } from '../../api/show';
import { indentJson } from '../../json/indent';
import { visible } from '../../report/wording';
import { bodyOption } from '../reporting';
import { isTerminal, print } from '../terminal';

function requestNumber(text: string): number {
  if (!/^#?[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Requests are numbered from 1.');
  return Number(text.replace('#', ''));
}

export function addShow(program: Command): void {
  program
    .command('show')
    .description('print one request body, exactly')
    .argument('<file>', 'a scenario, a recording or a snapshot')
    .requiredOption('--request <number>', 'the number that reports give the request', requestNumber)
    .option('--target <target>', 'needed where there are several')
    .addOption(bodyOption())
    .option('--pretty', 'indent it, keeping key order and number spelling')
    .action(async (file: string, { pretty, ...options }: ShowOptions & { pretty?: boolean }) => {
      const body = await show(file, options);
      const shown = pretty ? `${indentJson(body)}\n` : body;
      // JSON may hold some control characters unescaped. A pipe gets them as they are; a terminal must not.
      print(isTerminal(1) ? `${shown.toString().trimEnd().split(/\r?\n/).map(visible).join('\n')}\n` : shown);
    });
}
