import type { Command } from 'commander';
import { init } from '../../api/init';
import { loadScenario } from '../../sources/load-scenario';
import { bodyOption } from '../reporting';
import { print } from '../terminal';
import { withLaunchOptions } from './run';

function nextForAgent(file: string): string {
  const command = loadScenario(file).command ? '' : ' -- <the same command>';
  return `Add steps that call its tools; run makes those calls for real.\nNext: wirecheck run ${file}${command}`;
}

export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('write a starter scenario: from nothing, from a file, or from what an agent sends')
    .usage('[options] [-- <command...>]')
    .argument('[command...]', 'an agent to watch; it is answered with plain text, so none of its tools run')
    .option('--from <file>', 'a recording, an MCP tools/list result, or a list of tool definitions')
    .addOption(bodyOption())
    .option('--output <file>', 'the file to write, which must not exist (default: agent.scenario.json)');
  withLaunchOptions(command).action(
    async (
      agent: string[],
      flags: { from?: string; body?: string; output?: string; timeout?: number; provider?: string },
    ) => {
      const file = await init({ ...flags, command: agent.length ? agent : undefined });
      const next = agent.length ? nextForAgent(file) : `Next: wirecheck simulate ${file}`;
      print(`Wrote ${file}.\n${next}\n`);
    },
  );
}
