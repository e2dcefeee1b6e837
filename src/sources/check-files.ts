// Checks each stream among some files. Files that stay apart are independent, so other threads take a share of them.
import type { Scenario } from '../scenario/scenario';
import { asRecording, checkStream } from './check-recording';
import { canBeShared, type FileResult, resultOf, SharedFiles, threadsFor } from './check-threads';
import type { ScenarioInput } from './load-scenario';
import { type Progress, progressOver } from './progress';
import type { RecordingFile } from './recording-files';
import { streamsOf } from './streams';

export interface FilesSettings {
  scenario?: Scenario;
  /** What `scenario` was loaded from, since each thread must load its own. */
  scenarioInput?: ScenarioInput;
  exactBytes?: boolean;
  separately?: boolean;
  onProgress?(progress: Progress): void;
  /** By default, as many as the work and the machine's cores justify. */
  threads?: number;
}

/** A result for each file, in their order. */
export async function checkFiles(files: RecordingFile[], settings: FilesSettings): Promise<FileResult[]> {
  const { scenario, scenarioInput, exactBytes, separately = false } = settings;
  const streams = await streamsOf(files, separately);
  const apart = streams.flatMap(([first, second]) => (first && !second && canBeShared(first.file) ? first.file : []));
  const threads = settings.threads ?? threadsFor(apart, scenarioInput);
  const shared = threads > 1 ? new SharedFiles(apart, threads - 1, { scenarioInput, exactBytes }) : undefined;
  const results = new Map<RecordingFile, FileResult>();
  const onProgress = progressOver(files.length, settings.onProgress, () => shared?.takenByOthers ?? 0);
  const own = { scenario, exactBytes, onProgress };
  try {
    for (const stream of streams.filter(([first]) => !shared?.has(first?.file))) {
      for (const [file, checked] of await checkStream(stream, own))
        results.set(file, resultOf(asRecording(file, checked)));
    }
    for (const [file, result] of (await shared?.finish(own)) ?? []) results.set(file, result);
  } finally {
    shared?.close();
  }
  return files.map((file) => results.get(file));
}
