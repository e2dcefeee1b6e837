import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type LaunchOptions, launch, noRequestError } from '../agent/process/launch';
import { ScriptedProvider } from '../agent/script/provider';
import type { Incoming, Outgoing } from '../agent/transport/exchange';
import { disk, onFile } from '../files/read';
import { type ScenarioDraft, scenarioText } from '../init/draft';
import { draftFromConversation } from '../init/from-conversation';
import { Observer } from '../init/observed';
import { draftForTools, STARTER } from '../init/templates';
import { emittedLine } from '../recordings/emitted';
import { JsonDocument } from '../scenario/document';
import { parseScenario } from '../scenario/parse';
import { toolsInDocument } from '../scenario/tools';
import { loadScenario } from '../sources/load-scenario';
import { checkFile, nothingReadable, type RecordingFile, recordingFiles } from '../sources/recording-files';
import { simulatedRequests, simulatedTargets } from '../sources/simulated-requests';
import { InputError } from '../support/input-error';
import { LIMITS, MIB } from '../support/limits';

export interface InitOptions extends Omit<LaunchOptions, 'signal'> {
  /** The file to write. The default is `agent.scenario.json`. */
  output?: string;
  /** A recording, an MCP `tools/list` result, or a list of tool definitions. */
  from?: string;
  /** An agent to watch. It gets plain text for an answer, so none of its tools run. */
  command?: string[];
}

/** An agent that has sent nothing more for this long is waiting for a person, or is a server. */
const QUIET_MS = 3000;
/** An agent that loops until it gets a tool call would never go quiet. */
const MOST_REQUESTS = 20;

async function draftFromRecording(file: RecordingFile, live: boolean): Promise<ScenarioDraft> {
  const observer = new Observer();
  const checked = await checkFile(file, { onRequest: (_, context) => observer.see(context) });
  if (!observer.main) throw nothingReadable(checked?.unreadable ?? [], file.name);
  return draftFromConversation(observer.main, live);
}

function draftFromTools(from: string, output: string): ScenarioDraft {
  const tools = toolsInDocument(new JsonDocument(from, disk.read(from)), []);
  if (!tools.length) throw new InputError('The list is empty.');
  return draftForTools(relative(dirname(output), from).replaceAll(sep, '/'), tools);
}

async function draftFromFile(from: string, output: string): Promise<ScenarioDraft> {
  const [file] = recordingFiles(from);
  if (!file || file.inFolder) throw new InputError('this is a folder, not a file', { file: from });
  const readings = {
    'a recording': () => draftFromRecording(file, false),
    'a list of tools': () => draftFromTools(from, output),
  };
  const reasons = ['no scenario can be made from this.'];
  for (const [kind, read] of Object.entries(readings)) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reasons.push(`As ${kind}: ${error.reason}`);
    }
  }
  throw new InputError(reasons.join('\n'), { file: from });
}

async function draftFromAgent(command: string[], options: LaunchOptions): Promise<ScenarioDraft> {
  const provider = new ScriptedProvider(loadScenario({}));
  const recording: Buffer[] = [];
  const refusals = new Set<string>();
  const stopper = new AbortController();
  let quiet: NodeJS.Timeout | undefined;

  function answer(incoming: Incoming): Outgoing {
    const { outgoing, capture, prompt, refusal } = provider.serve(incoming);
    if (refusal) refusals.add(refusal.message);
    if (capture && prompt) {
      recording.push(...emittedLine(capture).map((part) => Buffer.from(part)));
      quiet = quiet?.refresh() ?? setTimeout(() => stopper.abort(), QUIET_MS).unref();
      if (provider.director.sideRequests >= MOST_REQUESTS) stopper.abort();
    }
    return outgoing;
  }

  const ending = await launch(command, answer, { ...options, signal: stopper.signal });
  if (!recording.length) throw noRequestError(ending, refusals);
  const [file] = recordingFiles({ name: '(agent)', content: Buffer.concat(recording) });
  return draftFromRecording(file as RecordingFile, true);
}

/** Throws unless `simulate` can play the scenario. */
function rehearse(output: string, bytes: Buffer): void {
  try {
    if (bytes.length > LIMITS.scenarioBytes)
      throw new InputError(`It is larger than ${LIMITS.scenarioBytes / MIB} MiB.`);
    const scenario = parseScenario(output, bytes, (path) => disk.read(path));
    for (const target of simulatedTargets(scenario)) simulatedRequests(scenario, target).next();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`This input gives no working scenario. ${error.reason}`) : error;
  }
}

/** Writes a starter scenario, and returns its path. It never overwrites. */
export async function init({
  output = 'agent.scenario.json',
  from,
  command,
  ...launching
}: InitOptions = {}): Promise<string> {
  if (from !== undefined && command) throw new InputError('Give either --from or a command, not both.');
  if (disk.kind(output)) throw new InputError('this exists already; name another file with --output', { file: output });
  let draft = STARTER;
  if (command) draft = await draftFromAgent(command, launching);
  else if (from !== undefined) draft = await draftFromFile(from, output);
  const bytes = Buffer.from(scenarioText(draft));
  rehearse(output, bytes);
  onFile(output, () => {
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, bytes, { flag: 'wx' });
  });
  return output;
}
