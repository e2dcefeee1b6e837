// The program of a worker thread, built as dist/check-worker.js.
import { parentPort, workerData } from 'node:worker_threads';
import { disk } from '../files/read';
import { type Job, takeFiles } from './check-threads';
import { loadScenario } from './load-scenario';
import { recordingFile } from './recording-files';

const { files, next, scenarioInput, exactBytes }: Job = workerData;
const scenario = scenarioInput === undefined ? undefined : loadScenario(scenarioInput);

void takeFiles(
  files.map(({ name, inFolder, body }) => recordingFile(name, inFolder, disk, body)),
  next,
  { scenario, exactBytes },
  (index, result) => parentPort?.postMessage([index, result]),
);
