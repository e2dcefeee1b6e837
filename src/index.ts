export { type CheckInput, type CheckOptions, check } from './api/check';
export { type CostInput, type CostOptions, cost } from './api/cost';
export { type DiffOptions, diff, diffAgainst, diffTargets } from './api/diff';
export { type InitOptions, init } from './api/init';
export { type RecordOptions, record } from './api/record';
export { type ResolvedRequest, type ResolvedTarget, resolve } from './api/resolve';
export { type RunOptions, run } from './api/run';
export { type ScriptedFetch, type ScriptedFetchOptions, scriptedFetch } from './api/scripted-fetch';
export { type ShowOptions, show } from './api/show';
export { type SimulateOptions, simulate } from './api/simulate';
export type { Bill } from './check/cache/bill';
export type { PrefixVerdict } from './check/compare/compare';
export type { Ignored } from './check/compare/ignored';
export type { LinkReason } from './check/link/reasons';
export type { AgentRow, Coverage, FailOn, Report, RequestRow, Run, ToolRow, Unreadable } from './check/report';
export type { Cost, Finding, Severity } from './check/rules/finding';
export type { Appearance } from './check/tools/timeline';
export type { CostReport, Layout, LayoutMarker, LayoutName, LayoutProblem } from './cost/report';
export type {
  BodyDiff,
  Change,
  ChangeKind,
  ComparedRuns,
  DiffReport,
  RunFinding,
  RunName,
  WordChange,
} from './diff/report';
export type { FormatName } from './providers/format-names';
export { type AnyReport, formatReport, type ReportFormat, type ReportOptions } from './report';
export { describeTarget, type TargetDescription } from './resolver/describe-target';
export type { Placement, Profile } from './resolver/plan';
export type { RuleId } from './scenario/rule-ids';
export type { ScenarioFile } from './scenario/schema';
export type { ScenarioInput } from './sources/load-scenario';
export type { RecordingInput } from './sources/recording-files';
export { InputError, type Place } from './support/input-error';
export type { Channel } from './wire/block';
export type { Usage } from './wire/prompt';
export type { SearchMode } from './wire/search-mode';
