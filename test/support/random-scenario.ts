// Playable scenarios with every kind of step, and a target for every profile that a format can express.
import fc from 'fast-check';
import type { ScenarioFile } from '../../src/index';
import { EXAMPLE_TARGETS } from '../../src/resolver/describe-target';
import { tool } from './scenarios';

function withProfiles(model: string, deltas: (string | null)[], lazy: boolean[]) {
  return deltas.flatMap((tool_availability_delta) =>
    [true, false].flatMap((native_tool_search) =>
      lazy.map((lazy_advertisement) => ({
        name: `${model} ${tool_availability_delta} ${native_tool_search} ${lazy_advertisement}`,
        model,
        profile: { tool_availability_delta, native_tool_search, lazy_advertisement },
      })),
    ),
  );
}

export const EVERY_TARGET = [
  ...[...EXAMPLE_TARGETS, 'openai:gpt-4o', 'anthropic:claude-fable-5-2', 'bedrock:amazon.nova-pro-v1:0'].map(
    (model) => ({ name: model, model }),
  ),
  ...withProfiles('openai:gpt-5.6', ['with_definitions', null], [false]),
  ...withProfiles('anthropic:claude-opus-5-5', ['with_definitions', 'by_reference', null], [false, true]),
];

const number = fc.nat(999);
const move = fc.record({
  kind: fc.constantFrom('act', 'act', 'act', 'act', 'act', 'say', 'switch', 'compact', 'update'),
  thinks: fc.boolean(),
  speaks: fc.boolean(),
  pick: number,
  actions: fc.array(
    fc.record({
      kind: fc.constantFrom('call', 'reveal', 'load', 'search'),
      pick: number,
      finds: fc.array(number, { maxLength: 2 }),
      result: fc.oneof(fc.constant(''), fc.string({ unit: 'binary', maxLength: 5 }), fc.jsonValue({ maxDepth: 1 })),
    }),
    { minLength: 1, maxLength: 3 },
  ),
});

const outline = fc.record({
  searchable: fc.nat(3),
  gated: fc.array(fc.nat(2), { maxLength: 3 }),
  tool_search: fc.constantFrom('auto', 'client'),
  instructions: fc.constantFrom('', 'Help.'),
  moves: fc.array(move, { minLength: 1, maxLength: 12, size: 'max' }),
});

type Outline = typeof outline extends fc.Arbitrary<infer T> ? T : never;

const names = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => `${prefix}_${count - i}`);
const pickFrom = <T>(list: T[], pick: number) => list[pick % list.length] as T;

function script({ moves }: Outline, searchable: string[], capabilities: { id: string; tools: { name: string }[] }[]) {
  const steps: object[] = [{ user: 'Start.' }];
  let callable = ['always_on'];
  for (const { kind, thinks, speaks, pick, actions } of moves) {
    const at = steps.length + 1;
    const thinking = thinks ? `Thought ${at}.` : undefined;
    if (kind === 'say') steps.push({ say: `Answer ${at}.`, thinking }, { user: `Question ${at}.` });
    if (kind === 'switch') steps.push({ switch: pickFrom(EVERY_TARGET, pick) });
    if (kind === 'update') steps.push({ update: { instructions: `Rules ${at}.`, settings: { top_p: 1 } } });
    if (kind === 'compact') {
      steps.push({ compact: `Summary ${at}.` }, ...(speaks ? [{ user: `Question ${at}.` }] : []));
      callable = ['always_on'];
    }
    if (kind !== 'act') continue;
    const revealed: string[] = [];
    const parallel = actions.map((action) => {
      const finds = searchable.length ? action.finds.map((it) => pickFrom(searchable, it)) : [];
      if (action.kind === 'load' && capabilities.length) {
        const { id, tools } = pickFrom(capabilities, action.pick);
        revealed.push(...tools.map(({ name }) => name));
        return { load: id };
      }
      const reveals = action.kind === 'call' ? [] : finds;
      revealed.push(...reveals);
      if (action.kind === 'search' && searchable.length) return { search: `query ${at}`, finds };
      return { call: pickFrom(callable, action.pick), args: { id: `${at}` }, result: action.result, reveals };
    });
    callable.push(...revealed);
    steps.push({
      ...(parallel.length > 1 ? { parallel } : parallel[0]),
      thinking,
      text: speaks ? `Note ${at}.` : undefined,
    });
  }
  return [...steps, { say: 'Done.' }, { user: 'Thanks.' }];
}

/** `without` leaves kinds of step out. */
export function randomScenario(without: string[] = []): fc.Arbitrary<ScenarioFile> {
  return outline.map((it) => {
    const searchable = names('found', it.searchable);
    const capabilities = it.gated.map((count, i) => ({
      id: `area${i}`,
      tools: names(`gated${i}`, count).map((name) => tool(name)),
    }));
    const moves = it.moves.filter(({ kind }) => !without.includes(kind));
    return {
      targets: EVERY_TARGET,
      instructions: it.instructions,
      tool_search: it.tool_search,
      tools: [tool('always_on'), ...searchable.map((name) => tool(name, { defer_loading: true }))],
      capabilities,
      steps: script({ ...it, moves }, searchable, capabilities),
    } as ScenarioFile;
  });
}
