// What `simulate` and `run` keep of their requests: the `--emit` file and the snapshots.
import type { RunChecker } from '../check/run-checker';
import { AtomicFile, checkOutputs, pathsNamedIn } from '../files/write';
import { emittedLine } from '../recordings/emitted';
import type { Scenario } from '../scenario/scenario';
import { filesOf } from '../sources/load-scenario';
import type { CheckingOptions, RequestOutputOptions } from '../sources/options';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';
import { SnapshotFolder } from './folder';

export class RequestOutputs {
  private readonly emitted: AtomicFile | undefined;
  private readonly snapshots: SnapshotFolder | undefined;

  /** `command` is the agent's, if it is not the scenario's own. No output may replace a file that it names. */
  constructor(scenarios: Scenario[], options: CheckingOptions & RequestOutputOptions, command: readonly string[] = []) {
    const { emit, snapshot, update, outputs = [] } = options;
    if (update && !snapshot) throw new InputError('--update needs --snapshot DIR.');
    this.snapshots = snapshot === undefined ? undefined : new SnapshotFolder(snapshot, scenarios, options);
    const inputs = scenarios.flatMap((it) => [...filesOf(it), ...pathsNamedIn(it.command ?? [], it.commandFolder)]);
    checkOutputs(outputs, [...inputs, ...pathsNamedIn(command), ...(this.snapshots?.files ?? [])], emit);
    this.emitted = emit === undefined ? undefined : new AtomicFile(emit);
  }

  /** The capture needs its `source` and `target`. */
  add(capture: Capture): void {
    if (this.emitted) for (const part of emittedLine(capture)) this.emitted.write(part);
    this.snapshots?.add(capture);
  }

  /** Call after a run's last request. `isLast`: the scenario has now run on every target that it lists. */
  async endRun(checker: RunChecker, isLast = false): Promise<void> {
    for (const draft of (await this.snapshots?.endRun(isLast)) ?? []) checker.report('snapshot-changed', draft);
  }

  /** Call instead of `endRun` for a run that must not be compared or stored. */
  dropRun(): void {
    this.snapshots?.dropRun();
  }

  /** Nothing is written or replaced before this. */
  commit(): void {
    this.snapshots?.commit();
    this.emitted?.commit();
  }

  discard(): void {
    this.emitted?.discard();
  }
}
