// Checks requests one by one as they are recorded, so that a finding shows while the agent still runs.
import type { Finding } from '../check/rules/finding';
import { type CheckerOptions, RunChecker } from '../check/run-checker';
import type { Capture } from '../wire/capture';
import { PieceStore } from '../wire/pieces';

export function liveChecker(
  options: Pick<CheckerOptions, 'source' | 'scenario' | 'exactBytes'>,
  onFinding: (finding: Finding) => void,
): (capture: Capture) => void {
  const checker = new RunChecker({ ...options, store: new PieceStore(), onFinding });
  // The client need not wait for the verdict on its request.
  return (capture) =>
    setImmediate(() => {
      try {
        checker.add(capture);
      } catch {
        // The traffic must go on. The check of the whole file meets the same fault, and reports it.
        checker.pass(false);
      }
    });
}
