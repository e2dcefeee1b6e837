import type { Scenario } from '../../scenario/scenario';
import type { Finding } from './finding';
import type { Rule } from './rule';

export function staleAllowFinding(scenario: Scenario, index: number, isInBase: boolean): Finding {
  const { rule, cause } = scenario.allow[index] as Scenario['allow'][number];
  return {
    rule: 'stale-allow',
    severity: isInBase ? 'warning' : 'error',
    subject: cause ? `${rule} ${cause}` : rule,
    count: 1,
    request: null,
    pointer: '',
    message: `The allow for ${rule}${cause ? ` (${cause})` : ''} matches no finding.`,
    fix: `${isInBase ? 'Check every scenario that extends this base in one command. If none needs it, remove' : 'Remove'} it, so that it cannot hide the fault when it comes back.`,
    location: scenario.locate(['allow', index]),
  };
}

export const staleAllow: Rule<never> = {
  summary: 'An entry under "allow" matches nothing.',
  explanation: [
    'A waiver that outlives its fault would hide the next one. It is judged only when every listed target that it covers was checked, so --target never makes one stale.',
    'One in a base is stale only if no scenario that is checked needs it. It is then a warning, since another may.',
  ],
};
