import type { Draft } from '../rules/finding';
import type { Scenario } from '../scenario/scenario';
import type { Capture } from '../wire/capture';
export class SnapshotFolder {
  readonly files: string[] = [];
  constructor(_folder: string, _update: boolean, _scenarios: Scenario[]) {}
  add(_capture: Capture): void {}
  async endRun(_isLast: boolean): Promise<Draft[]> {
    return [];
  }
  commit(): void {}
}
