import { RunChecker } from '../check/run-checker';
import type { Scenario, Target } from '../scenario/scenario';
import { PieceStore } from '../wire/pieces';

/** Makes a checker for each target of a scenario. They share a store, as targets of one format share most blocks. */
export function targetCheckers(scenario: Scenario, exactBytes: boolean | undefined): (target: Target) => RunChecker {
  const store = new PieceStore();
  return ({ label }) => new RunChecker({ source: scenario.source, target: label, store, scenario, exactBytes });
}
