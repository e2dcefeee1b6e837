// What `init` makes a scenario from: a recording, a list of tools or a running agent.
import { dirname, relative, resolve, sep } from 'node:path';
import type { LaunchOptions } from '../agent/process/launch';
import { watchAgent } from '../agent/watch';
import type { Unreadable } from '../check/report';
import { disk } from '../files/read';
import type { ScenarioDraft } from '../init/draft';
import { draftFromExchanges } from '../init/from-agent';
import { draftFromConversation } from '../init/from-conversation';
import { type Conversation, Observer } from '../init/observed';
import { draftForTools } from '../init/templates';
import { emittedLine } from '../recordings/emitted';
import { JsonDocument } from '../scenario/document';
import { parseScenario } from '../scenario/parse';
import { toolsInDocument } from '../scenario/tools';
import { InputError } from '../support/input-error';
import { LIMITS, MIB } from '../support/limits';
import { noScenario } from './agent-scenarios';
import { asRecording, checkStream } from './check-recording';
import { distinctFiles, nothingReadable, type RecordingFile, recordingFiles } from './recording-files';
import { simulatedRequests, simulatedTargets } from './simulated-requests';
import { streamsOf } from './streams';

async function mainConversationIn(files: RecordingFile[], name: string): Promise<Conversation> {
  const observer = new Observer();
  const unreadable: Unreadable[] = [];
  for (const stream of await streamsOf(files, false)) {
    const results = await checkStream(stream, { onRequest: (_, context) => observer.see(context) });
    for (const [file, checked] of results) unreadable.push(...(asRecording(file, checked)?.unreadable ?? []));
  }
  if (!observer.main) throw nothingReadable(unreadable, [name]);
  return observer.main;
}

function draftFromTools(from: string, output: string): ScenarioDraft {
  const tools = toolsInDocument(new JsonDocument(from, disk.read(from)), []);
  if (!tools.length) throw new InputError('The list is empty.');
  return draftForTools(relative(dirname(output), from).replaceAll(sep, '/'), tools);
}

export async function draftFromFile(from: string, output: string, body?: string): Promise<ScenarioDraft> {
  const files = distinctFiles([from], body);
  const fromRecording = async (): Promise<ScenarioDraft> =>
    draftFromConversation(await mainConversationIn(files, from));
  if (disk.kind(from) === 'folder') return fromRecording();
  const readings = {
    'a recording': fromRecording,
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

export async function draftFromAgent(
  command: string[],
  output: string,
  options: LaunchOptions,
): Promise<ScenarioDraft> {
  const { captures, conversations } = await watchAgent(command, noScenario(), options);
  const content = Buffer.concat(captures.flatMap(emittedLine).map((part) => Buffer.from(part)));
  const name = '(agent)';
  const startsFromThere = resolve(dirname(output)) === resolve(options.cwd ?? '.');
  return draftFromExchanges(
    await mainConversationIn(recordingFiles({ name, content }), name),
    conversations,
    startsFromThere ? command : undefined,
  );
}

/** Throws unless `simulate` can play the scenario. */
export function rehearse(output: string, bytes: Buffer): void {
  try {
    if (bytes.length > LIMITS.scenarioBytes)
      throw new InputError(`It is larger than ${LIMITS.scenarioBytes / MIB} MiB.`);
    const scenario = parseScenario(output, bytes, (path) => disk.read(path));
    for (const target of simulatedTargets(scenario)) simulatedRequests(scenario, target).next();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`This input gives no working scenario. ${error.reason}`) : error;
  }
}
