import type { Finding } from '../check/rules/finding';
import { groupBy } from '../support/collections';
import type { LayoutProblem } from './report';

function kindOf({ rule, severity }: Finding): LayoutProblem['kind'] | undefined {
  if (rule === 'gated-tool-exposed') return 'leaks';
  if (rule !== 'invalid-request' || severity === 'info') return undefined;
  return severity === 'error' ? 'refused' : 'may-be-refused';
}

/** The findings that rule a layout out, once for each cause. */
export function problemsIn(findings: Finding[]): LayoutProblem[] {
  const problems = findings.flatMap((finding) => {
    const kind = kindOf(finding);
    return kind ? { kind, cause: finding.cause ?? finding.rule, message: finding.message } : [];
  });
  return [...groupBy(problems, ({ kind, cause }) => `${kind} ${cause}`).values()].map(([first]) => first);
}
