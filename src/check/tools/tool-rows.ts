import type { Scenario } from '../../scenario/scenario';
import { matchesGlob } from '../../support/text';
import type { ToolRow } from '../report';
import { gatedNames, isUngated } from '../rules/gates';
import { nearTools } from './near-tools';
import type { ToolHistory } from './timeline';

/** The gated tools first, then the searchable ones and any other that comes and goes or is nearly a gated one. */
export function toolRows(timeline: Map<string, ToolHistory>, scenario: Scenario | undefined): ToolRow[] {
  const capabilities = new Map<string, string | null>();
  const list = (pattern: string, capability: string | null): void => {
    const seen = pattern.includes('*')
      ? [...timeline.keys()].filter((name) => matchesGlob(name, pattern) && !isUngated(scenario as Scenario, name))
      : [];
    for (const name of seen.length ? seen : [pattern]) if (!capabilities.has(name)) capabilities.set(name, capability);
  };
  for (const capability of scenario?.capabilities ?? [])
    for (const name of gatedNames(capability)) list(name, capability.id);
  for (const { name, searchable } of scenario?.tools ?? []) if (searchable) list(name, null);
  for (const [name, { dynamic }] of timeline) if (dynamic && !capabilities.has(name)) capabilities.set(name, null);
  for (const [, name] of scenario ? nearTools(scenario, [...timeline.keys()]) : []) list(name, null);
  return [...capabilities].map(([name, capability]) => {
    const { declared = null, available = null, states = [] } = timeline.get(name) ?? {};
    return { name, capability, declared, available, states };
  });
}
