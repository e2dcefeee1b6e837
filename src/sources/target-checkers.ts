import type { Finding } from '../check/rules/finding';
import { RunChecker } from '../check/run-checker';
import { findTool } from '../scenario/references';
import type { Scenario, Target } from '../scenario/scenario';
import { PieceStore } from '../wire/pieces';

/** Makes a checker for each target of a scenario. They share a store, as targets of one format share most blocks. */
export function targetCheckers(scenario: Scenario, exactBytes: boolean | undefined): (target: Target) => RunChecker {
  const store = new PieceStore();
  // A refused definition is mended where it is written, which may be in an import.
  const onFinding = (finding: Finding): void => {
    const tool = finding.rule === 'invalid-request' && finding.subject && findTool(scenario, finding.subject);
    if (tool) finding.location = tool.locate();
  };
  return ({ label }) =>
    new RunChecker({ source: scenario.source, target: label, store, scenario, exactBytes, onFinding });
}
