import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { LaunchOptions } from '../agent/process/launch';
import { disk, onFile } from '../files/read';
import { scenarioText } from '../init/draft';
import { STARTER } from '../init/templates';
import { draftFromAgent, draftFromFile, rehearse } from '../sources/scenario-drafts';
import { InputError } from '../support/input-error';
import { checkArguments } from './arguments';

export interface InitOptions extends Omit<LaunchOptions, 'signal' | 'repeat'> {
  /** The file to write. The default is `agent.scenario.json`. */
  output?: string;
  /** A recording, an MCP `tools/list` result, or a list of tool definitions. */
  from?: string;
  /** As for `check`. */
  body?: string;
  /** An agent to watch. It gets plain text for an answer, so none of its tools run. */
  command?: string[];
}

/** Writes a starter scenario, and returns its path. It never overwrites. */
export async function init({
  output = 'agent.scenario.json',
  from,
  body,
  command,
  ...launching
}: InitOptions = {}): Promise<string> {
  checkArguments({ command });
  if (from !== undefined && command) throw new InputError('Give either --from or a command, not both.');
  if (disk.kind(output)) throw new InputError('this exists already; name another file with --output', { file: output });
  let draft = STARTER;
  if (command) draft = await draftFromAgent(command, output, launching);
  else if (from !== undefined) draft = await draftFromFile(from, output, body);
  const bytes = Buffer.from(scenarioText(draft));
  rehearse(output, bytes);
  onFile(output, () => {
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, bytes, { flag: 'wx' });
  });
  return output;
}
