// Checks recordings, and prices each agent's other layouts in the same pass.
import type { Run, Unreadable } from '../check/report';
import type { RequestStream } from '../check/request-stream';
import { compareBills, writtenIn } from '../cost/choose';
import type { CostReport, Layout } from '../cost/report';
import { StreamForecast } from '../cost/stream-forecast';
import type { Scenario } from '../scenario/scenario';
import { ensure, groupBy } from '../support/collections';
import { asRecording, checkStream, type RecordingSettings } from './check-recording';
import { type Progress, progressOver } from './progress';
import type { RecordingFile } from './recording-files';
import { streamsOf } from './streams';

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

/** Also gives the names of the files that turned out to be recordings. */
export async function costRecordings(
  files: RecordingFile[],
  { scenario, separately = false, onProgress }: CostSettings,
): Promise<Priced & { recordings: string[] }> {
  // A log that has to be sorted is read again as a new stream, which drops what was added up so far.
  const forecasts = new WeakMap<RequestStream, StreamForecast>();
  const settings: RecordingSettings = {
    scenario,
    onRequest: ({ stream }, context) => ensure(forecasts, stream, () => new StreamForecast()).add(context),
    onProgress: progressOver(files.length, onProgress),
  };
  const agents: Layout[][] = [];
  const notes = new Set<string>();
  const unreadable: Unreadable[][] = [];
  const recordings: string[] = [];
  for (const joined of await streamsOf(files, separately)) {
    const checked = [...(await checkStream(joined, settings))].flatMap(([file, result]) => {
      const recording = asRecording(file, result);
      if (recording) recordings.push(file.name);
      return recording ?? [];
    });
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
  return {
    layouts: agents.sort(dearestFirst).flat(),
    notes: [...notes],
    unreadable: unreadable.flat(),
    skipped_files: files.length - recordings.length,
    recordings,
  };
}
