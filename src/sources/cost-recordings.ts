// Checks recordings, and prices each agent's other layouts in the same pass.

import type { Run, Unreadable } from '../check/report';
import type { RequestStream } from '../check/request-stream';
import { compareBills, writtenIn } from '../cost/choose';
import type { CostReport, Layout } from '../cost/report';
import { StreamForecast } from '../cost/stream-forecast';
import type { Scenario } from '../scenario/scenario';
import { ensure, groupBy } from '../support/collections';
import { asRecording, checkStream, type RecordingSettings } from './check-recording';
import { filesOf } from './load-scenario';
import { type Progress, progressOver } from './progress';
import type { RecordingFile } from './recording-files';
import { type NamedScenario, scenariosNamedBy } from './snapshot-scenarios';
import { type StreamFile, streamsOf } from './streams';

export type Priced = Omit<CostReport, 'version' | 'ok'>;

interface CostSettings {
  scenario?: Scenario;
  separately?: boolean;
  onProgress?(progress: Progress): void;
}

const PARTIAL_LOG = 'The log leaves out part of some prompts, so their layouts are rough. "wirecheck check" says what.';

/** Agents with no price come last. */
function dearestFirst(a: Layout[], b: Layout[]): number {
  const [first, second] = [writtenIn(a).bill, writtenIn(b).bill];
  return Number(first.usd === null) - Number(second.usd === null) || compareBills(second, first);
}

function notesOnScenarios(named: Map<RecordingFile, NamedScenario>): string[] {
  return [...named.values()].flatMap(({ missing, outOfReach }) => {
    const path = missing ?? outOfReach;
    return path ? `The scenario ${path} was not found, so its prices were not applied. Pass it with --scenario.` : [];
  });
}

/** Also gives the names of the files that turned out to be inputs: recordings, and the scenarios that they name. */
export async function costRecordings(
  files: RecordingFile[],
  { scenario, separately = false, onProgress }: CostSettings,
): Promise<Priced & { inputs: string[] }> {
  // A log that has to be sorted is read again as a new stream, which drops what was added up so far.
  const forecasts = new WeakMap<RequestStream, StreamForecast>();
  const settings: RecordingSettings = {
    onRequest: ({ stream }, context) => ensure(forecasts, stream, () => new StreamForecast()).add(context),
    onProgress: progressOver(files.length, onProgress),
  };
  const agents: Layout[][] = [];
  const named = await scenariosNamedBy(scenario ? [] : files.filter(({ pipe }) => !pipe));
  const notes = new Set(notesOnScenarios(named));
  const unreadable: Unreadable[][] = [];
  const recordings: string[] = [];
  const scenarios = new Set<Scenario | undefined>();
  for (const joined of await streamsOf(files, separately)) {
    // A snapshot is a stream of its own.
    const own = scenario ?? named.get((joined[0] as StreamFile).file)?.scenario;
    const checked = [...(await checkStream(joined, { ...settings, scenario: own }))].flatMap(([file, result]) => {
      const recording = asRecording(file, result);
      if (recording) recordings.push(file.name);
      return recording ?? [];
    });
    scenarios.add(own);
    unreadable.push(checked.flatMap((it) => it.unreadable));
    const everyRun = checked.flatMap(({ runs }) => [...runs]);
    for (const [stream, members] of groupBy(everyRun, ([checker]) => checker.stream)) {
      const runs = members.map(([, run]) => run) as [Run, ...Run[]];
      const forecast = forecasts.get(stream) as StreamForecast;
      for (const layouts of forecast.layouts(runs)) agents.push(layouts);
      for (const note of forecast.notes()) notes.add(note);
      const findings = runs.flatMap((run) => run.findings);
      if (findings.some(({ rule, severity }) => rule === 'partial-recording' && severity !== 'info'))
        notes.add(PARTIAL_LOG);
    }
  }
  const piped = await scenariosNamedBy(scenario ? [] : files.filter(({ pipe }) => pipe));
  return {
    layouts: agents.sort(dearestFirst).flat(),
    notes: [...notes, ...notesOnScenarios(piped)],
    unreadable: unreadable.flat(),
    skipped_files: files.length - recordings.length,
    inputs: [...recordings, ...[...scenarios].flatMap(filesOf)],
  };
}
