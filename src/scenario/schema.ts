// The scenario file, defined once. Its types, its validation and the JSON Schema for editors all come from here.

import * as z from 'zod/mini';
import { FORMAT_NAMES } from '../providers/format-names';
import { ensure } from '../support/collections';
import { LIMITS } from '../support/limits';
import { suggest } from '../support/text';
import { CHANNELS } from '../wire/block';
import { RULE_IDS } from './rule-ids';

function strict<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const key = issue.keys[0] as string;
      return `Unknown key "${key}". ${suggest(key, Object.keys(shape))}`;
    },
  });
}

/** A function, so that a command that reads no scenario never builds it. Only editors need the descriptions. */
export function scenarioSchema(withDescriptions: boolean = false) {
  // Each type takes about 20 µs to build, and there are hundreds.
  const optionals = new Map<z.ZodMiniType, z.ZodMiniType>();
  function optional<Type extends z.ZodMiniType>(type: Type, description?: string): z.ZodMiniOptional<Type> {
    if (!withDescriptions || !description)
      return ensure(optionals, type, () => z.optional(type)) as z.ZodMiniOptional<Type>;
    const described = z.optional(type);
    z.globalRegistry.add(described, { description });
    return described;
  }

  const string = z.string();
  const boolean = z.boolean();
  const count = z.int().check(z.minimum(1));
  const words = z.string().check(z.minLength(1));
  const object = z.record(string, z.unknown());
  const settings = optional(object, "Merged into the body. A provider's name as a key holds settings for it alone.");
  const text = z.union([string, strict({ from: words })]);
  const names = z.array(words).check(z.minLength(1));
  const attach = optional(z.array(words), 'Paths of images and PDFs.');
  const stepReference = z.union([words, count]);
  const targetGlobs = optional(names, 'Target labels; * matches anything.');

  const profile = z.lazy(() =>
    strict({
      tool_availability_delta: optional(
        z.literal(['with_definitions', 'by_reference', null]),
        'How a tool is revealed in the history: with its definition, by naming a deferred entry, or not at all.',
      ),
      native_tool_search: optional(boolean, 'The model has tool search and defer_loading.'),
      lazy_advertisement: optional(boolean, 'Anthropic only: declare a gated tool only once it loads.'),
    }),
  );

  const target = z.union([
    words,
    strict({
      model: words,
      name: optional(words, 'The label in reports.'),
      format: optional(z.enum(FORMAT_NAMES), "The shape of the body, if not the provider's usual one."),
      base_url: optional(
        z.string().check(z.regex(/^https?:\/\/[^\s/]/, 'Write a whole URL, such as http://localhost:8000/v1.')),
        'Where the requests go, as a client library takes it.',
      ),
      profile: optional(profile),
      tool_search: optional(
        z.enum(['auto', 'client', 'server', 'bm25', 'regex']),
        'For this target alone. "server" is forced, even where it would find gated tools.',
      ),
      placement: optional(
        strict({
          searchable: optional(z.enum(['deferred', 'history', 'plain'])),
          gated: optional(z.enum(['deferred', 'lazy', 'history', 'plain'])),
        }),
        "Where hidden tools go, instead of the resolver's choice.",
      ),
      settings,
    }),
  ]);

  const searchable = optional(boolean, 'Hidden until a search finds it.');
  const ignored = optional(z.unknown());

  const definition = strict({
    name: words,
    description: optional(z.nullable(string)),
    parameters: optional(object, 'A JSON Schema, sent as written.'),
    input_schema: optional(object),
    inputSchema: optional(object),
    strict: optional(z.nullable(boolean)),
    defer_loading: searchable,
    // What a definition pasted from an MCP server or a provider's request brings along.
    type: optional(z.literal(['function', 'custom'])),
    title: ignored,
    annotations: ignored,
    outputSchema: ignored,
    execution: ignored,
    icons: ignored,
    _meta: ignored,
  });

  const tool = z.union([
    words,
    definition,
    strict({
      from: words,
      only: optional(names, 'The tools to take, by their names in the file; * matches anything.'),
      except: optional(z.array(words), 'The tools to leave out.'),
      prefix: optional(string, 'Put before each name.'),
      strict: optional(boolean, 'Set on each tool.'),
      defer_loading: searchable,
    }),
    strict({
      native: words,
      definitions: optional(z.record(string, z.nullable(object)), 'Its entry for each provider; null leaves it out.'),
    }),
  ]);

  const capability = strict({
    id: words,
    description: optional(string, 'Shown in the catalogue in the system text.'),
    instructions: optional(text, "Returned as the loader's result."),
    tools: optional(z.array(tool), 'Hidden until the capability loads, and never searchable.'),
    reveal: optional(z.enum(['load', 'search']), 'With "search", a load only lets a search find the tools.'),
    settings,
  });

  const call = {
    call: words,
    args: optional(object),
    result: optional(
      z.unknown(),
      'A string is sent as it is, {"from": "./file"} as its text, anything else as compact JSON.',
    ),
    attach,
    expect_result: optional(words, "Under run: text that the tool's real result must hold."),
    reveals: optional(z.array(words), 'Searchable tools that this result reveals.'),
  };
  const load = { load: words };
  const search = { search: words, finds: optional(z.array(words)) };
  const named = { name: optional(words, 'Lets expectations name this step.') };
  const spoken = { ...named, text: optional(words), thinking: optional(words) };
  const action = z.union([strict(call), strict(load), strict(search)]);

  const step = z.union([
    strict({ user: words, attach, ...named }),
    strict({ say: words, ...spoken }),
    strict({ ...call, ...spoken }),
    strict({ ...load, ...spoken }),
    strict({ ...search, ...spoken }),
    strict({ parallel: z.array(action).check(z.minLength(1)), ...spoken }),
    strict({ switch: target, ...named }),
    strict({ compact: words, ...named }),
    strict({ update: strict({ instructions: optional(text), settings }), ...named }),
    strict({ handoff: words, ...named }),
  ]);
  const steps = z.array(step).check(z.maxLength(LIMITS.steps));

  const script = z.lazy(() =>
    strict({
      name: words,
      match: strict({
        system: optional(words, 'Text that the system text holds.'),
        user: optional(words, 'Text that a user message holds.'),
        tool: optional(words, 'A tool that the request offers; * matches anything.'),
        model: optional(words, "The request's model; * matches anything."),
      }),
      steps,
      capabilities: optional(z.array(capability)),
    }),
  );

  const appearance = z.nullable(strict({ step: optional(stepReference), channel: optional(z.enum(CHANNELS)) }));

  const dollars = z.number().check(z.minimum(0));
  const expectation = z.lazy(() =>
    strict({
      targets: targetGlobs,
      search: optional(z.enum(['none', 'local', 'client', 'server'])),
      tool: optional(words, 'The tool that never_in, declared and available speak of.'),
      never_in: optional(z.array(z.enum(CHANNELS)).check(z.minLength(1))),
      declared: optional(appearance, 'Where the tool is first on the wire; null for never.'),
      available: optional(appearance, 'Where the tool is first callable; null for never.'),
      max_prompt_tokens: optional(count, 'The most tokens that one request may have.'),
      min_cached: optional(
        z.number().check(z.minimum(0), z.maximum(1, 'Write a share from 0 to 1, such as 0.8 for 80%.')),
        'The least share of the input that is read from the cache, from 0 to 1.',
      ),
      max_usd_per_1000: optional(dollars, 'The most that the input of 1,000 conversations may cost, in US dollars.'),
    }),
  );

  const allowance = z.lazy(() =>
    strict({
      rule: z.enum(RULE_IDS),
      reason: z.string().check(z.regex(/\S/, 'Give the reason why this finding is acceptable.')),
      cause: optional(words),
      targets: targetGlobs,
      step: optional(stepReference),
      source: optional(words, 'A path or file name; * matches anything.'),
    }),
  );

  const price = z.lazy(() => strict({ input: dollars, cache_read: dollars, cache_write: optional(dollars) }));
  const builtIn = z.lazy(() =>
    strict({
      name: optional(words),
      argument: optional(words),
      description: optional(string),
    }),
  );

  return strict({
    $schema: optional(string),
    version: optional(z.literal(1), 'The version of this format.'),
    extends: optional(words, 'A scenario to build on. Its lists come first; other keys here replace its own.'),
    targets: optional(z.array(target), 'Each is "provider:model", or an object with overrides.'),
    instructions: optional(text, 'The system text, or {"from": "./file"}.'),
    tools: optional(z.array(tool)),
    capabilities: optional(z.array(capability)),
    tool_search: optional(z.enum(['auto', 'client', 'bm25', 'regex'])),
    loader: optional(builtIn, 'The tool that loads a capability.'),
    search_tool: optional(builtIn, 'The function that searches for tools.'),
    steps: optional(steps),
    scripts: optional(z.array(script), 'Under run: steps for sub-agents and side calls. The first match plays.'),
    command: optional(z.array(string).check(z.minLength(1)), "What run starts, from this file's folder."),
    repeat: optional(count, 'How many times run starts the command.'),
    snapshot: optional(
      strict({ mask: optional(z.array(words), 'Regular expressions for text that a snapshot leaves out.') }),
    ),
    expect: optional(z.array(expectation)),
    allow: optional(z.array(allowance), 'Findings that are accepted, each with its reason.'),
    prices: optional(z.record(string, price), 'US dollars per million tokens, by model; * matches anything.'),
  });
}

export type ScenarioFile = z.infer<ReturnType<typeof scenarioSchema>>;
type EntryOf<Key extends 'targets' | 'tools' | 'steps' | 'expect' | 'allow' | 'scripts'> = NonNullable<
  ScenarioFile[Key]
>[number];
export type WrittenTarget = EntryOf<'targets'>;
export type WrittenTool = EntryOf<'tools'>;
export type WrittenStep = EntryOf<'steps'>;
export type WrittenAction = Extract<WrittenStep, { parallel: unknown }>['parallel'][number];
export type TargetEntry = Exclude<WrittenTarget, string>;
export type ProfileOverrides = NonNullable<TargetEntry['profile']>;
export type Expectation = EntryOf<'expect'>;
export type Allowance = EntryOf<'allow'>;
export type Price = NonNullable<ScenarioFile['prices']>[string];
export type WrittenImport = Extract<WrittenTool, { from: string }>;
export type WrittenText = NonNullable<ScenarioFile['instructions']>;
export type ScriptMatch = EntryOf<'scripts'>['match'];
