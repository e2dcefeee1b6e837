// The budgets under `expect`. They are about a whole bill, so files that were judged as one stream share them.
import type { Scenario } from '../../scenario/scenario';
import type { Expectation } from '../../scenario/schema';
import { coversTarget } from '../../scenario/target';
import { groupBy, sumOf } from '../../support/collections';
import { counted, formatNumber } from '../../support/text';
import { labelOf, type RequestRow, type Run } from '../report';
import type { Finding } from './finding';

export type Budget = keyof Pick<Expectation, 'max_prompt_tokens' | 'min_cached' | 'max_usd_per_1000'>;

/** `run` is the one that holds the request at fault, if one is. */
type Overrun = Pick<Finding, 'message' | 'fix'> & { run?: Run; row?: RequestRow };

const RAISE = 'or change the budget if that is meant.';

const sizeOf = ({ usage, tokens }: RequestRow): number => usage?.input_tokens ?? tokens?.input ?? 0;

/** Where steps were played, side calls, sub-agents and cold starts all belong to the conversation that made them. */
export function conversationsIn(runs: Run[]): number {
  const played = runs.flatMap(({ requests }) => requests).filter(({ step, script }) => step !== null && !script);
  if (played.length) return new Set(played.map(({ conversation }) => conversation)).size;
  const agents = runs.flatMap((run) => run.agents ?? []);
  return sumOf(agents, ({ conversations }) => conversations) || 1;
}

/** A scenario starts cold, so of a command that was started several times only the first start counts. */
export const coldBill = (run: Run): Run['bill'] => (run.first_start ?? run).bill;
export const coldConversations = (runs: Run[]): number => runs[0]?.first_start?.conversations ?? conversationsIn(runs);

function largestPrompt(runs: Run[], limit: number): Overrun | undefined {
  const over = runs.flatMap((run) => run.requests.filter((row) => sizeOf(row) > limit).map((row) => ({ run, row })));
  if (!over.length) return undefined;
  const { run, row } = over.reduce((largest, it) => (sizeOf(it.row) > sizeOf(largest.row) ? it : largest));
  const size = `${row.usage ? '' : 'about '}${formatNumber(sizeOf(row))} tokens`;
  const message = `The largest prompt has ${size}, over the budget of ${formatNumber(limit)}.`;
  return { run, row, message, fix: `Make rarely used tools searchable, shorten the texts, ${RAISE}` };
}

function cachedShare(runs: Run[], limit: number): Overrun | undefined {
  const share = sumOf(runs, (run) => coldBill(run)?.read) / (sumOf(runs, (run) => coldBill(run)?.input) || 1);
  if (share >= limit) return undefined;
  // Rounded down, so that it never reads as the budget itself.
  const message = `${Math.floor(share * 1000) / 10}% of the input is read from the cache, under the budget of ${Number((limit * 100).toPrecision(6))}%.`;
  return { message, fix: `Mend what loses the cache, ${RAISE} Each first request starts cold.` };
}

function dollars(runs: Run[], limit: number): Overrun | undefined {
  if (runs.some((run) => typeof coldBill(run)?.usd !== 'number')) {
    return {
      message: 'The budget in dollars cannot be judged, since the price of a model is unknown.',
      fix: 'Add the model under "prices", or leave it out of this expectation with "targets".',
    };
  }
  const conversations = coldConversations(runs);
  const usd = (1000 * sumOf(runs, (run) => coldBill(run)?.usd)) / conversations;
  if (usd <= limit) return undefined;
  const basis = conversations > 1 ? `, going by ${counted(conversations, 'conversation')}` : '';
  // Rounded as in the table, unless it would then read as within the budget.
  const shown = Number(usd.toFixed(2)) > limit ? usd : Math.ceil(usd * 100) / 100;
  const message = `The input of 1,000 conversations costs $${shown.toFixed(2)}${basis}, over the budget of $${limit}.`;
  return { message, fix: `Shorten the prompt, mend what loses the cache, ${RAISE}` };
}

const JUDGES: [Budget, (runs: Run[], limit: number) => Overrun | undefined][] = [
  ['max_prompt_tokens', largestPrompt],
  ['min_cached', cachedShare],
  ['max_usd_per_1000', dollars],
];

/** Adds a finding for each budget that is passed, or that cannot be judged. */
export function judgeBudgets(scenario: Scenario, allRuns: Run[]): void {
  const streams = groupBy(allRuns, (run) => (run.stream === undefined ? run : `${run.stream} ${run.target}`));
  for (const [index, expectation] of scenario.expect.entries()) {
    for (const stream of streams.values()) {
      const runs = stream.filter((run) => coversTarget(expectation.targets, labelOf(run)));
      for (const [cause, judge] of JUDGES) {
        const limit = expectation[cause];
        const overrun = limit !== undefined && runs.length > 0 && judge(runs, limit);
        if (!overrun) continue;
        const { run = runs[0] as Run, row, ...wording } = overrun;
        const location = scenario.locate(['expect', index, cause]);
        const at = { request: row?.request ?? null, step: row?.step ?? undefined, pointer: '', location };
        run.findings.push({
          rule: 'expectation-failed',
          cause,
          subject: cause,
          severity: 'error',
          count: 1,
          ...at,
          ...wording,
        });
      }
    }
  }
}
