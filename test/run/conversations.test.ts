import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatReport, type Report, scriptedFetch } from '../../src';
import { faultsIn, functionTool, MESSAGES, RESPONSES, stage, stepsIn } from './support';

const CHAT = 'https://api.openai.com/v1/chat/completions';
const TWO_TURNS = [
  { user: 'Where is it?' },
  { call: 'get_order' },
  { say: 'Sent.' },
  { user: 'When?' },
  { say: 'Soon.' },
];
const TALK = [{ user: 'Where is it?' }, { say: 'Done.' }, { user: 'When?' }, { say: 'Done.' }];
const DESK = { system: 'You run the desk of a bike shop, and answer briefly.', tools: ['get_order'] };
const GUARD = { system: 'Classify whether this text is harmful.', tools: [] };

/** Agents on Chat Completions, where a text answer has no id. */
function shop(scenario?) {
  const script = scriptedFetch(scenario);

  async function ask({ system, tools }, history, more = {}) {
    const messages = [{ role: 'system', content: system }, ...history];
    const definitions = tools.map((name) => ({
      type: 'function',
      function: { name, parameters: { type: 'object', properties: {} } },
    }));
    const body = JSON.stringify({ model: 'gpt-5', messages, tools: tools.length ? definitions : undefined, ...more });
    const answer = await (await script.fetch(CHAT, { method: 'POST', body })).json();
    return answer.choices?.[0].message ?? answer.error;
  }

  /** Pauses after each request. `edit` may change the history before each user turn. */
  async function* requests(
    texts: string[],
    { agent = DESK, edit = (history) => history, result = async (_) => 'fine' } = {},
  ) {
    let history = [];
    for (const content of texts) {
      history = [...(await edit(history)), { role: 'user', content }];
      do {
        const message = await ask(agent, history);
        history.push(message);
        for (const call of message.tool_calls ?? [])
          history.push({ role: 'tool', tool_call_id: call.id, content: await result(call.function) });
        yield message;
      } while (history.at(-1).role === 'tool');
    }
  }

  async function converse(...args: Parameters<typeof requests>) {
    const messages = [];
    for await (const message of requests(...args)) messages.push(message);
    return messages;
  }

  return { ...script, ask, requests, converse };
}

const user = (content: string) => ({ role: 'user', content });
const mismatchesIn = ({ runs }: Report) => runs[0].findings.filter(({ rule }) => rule === 'script-mismatch');

describe('conversations', () => {
  test('each plays from the top, with ids of its own', async () => {
    const { converse, report } = shop({ steps: TWO_TURNS });
    const [[first], [second]] = [await converse(['Hi', 'When?']), await converse(['Hi', 'When?'])];
    expect([first.tool_calls[0].id, second.tool_calls[0].id]).toEqual(['call_2_1', 'call_c2_2_1']);
    const checked = await report();
    expect([stepsIn(checked), faultsIn(checked)]).toEqual([[1, 2, 4, 1, 2, 4], []]);
  });

  test.each([
    ['calls', TWO_TURNS, ['', 'Sent.', 'Soon.']],
    ['text alone', TALK, ['Done.', 'Done.']],
  ])('of %s get their own answers in any order, whether or not they open alike', async (_, steps, answers) => {
    const openings = fc.array(fc.constantFrom('Hi', 'Hello'), { minLength: 2, maxLength: 4 });
    const property = fc.asyncProperty(openings, fc.infiniteStream(fc.nat()), async (texts, picks) => {
      const { requests, report } = shop({ steps });
      const open = texts.map((text, i) => ({ requests: requests([text, `And order ${i}?`]), heard: [] }));
      for (const pick of picks) {
        const waiting = open.filter(({ heard }) => heard.length < answers.length);
        if (!waiting.length) break;
        const next = waiting[pick % waiting.length];
        next.heard.push((await next.requests.next()).value.content ?? '');
      }
      expect(open.map(({ heard }) => heard)).toEqual(texts.map(() => answers));
      expect(faultsIn(await report())).toEqual([]);
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test('those that stop short are one finding, with a count', async () => {
    const { converse, report } = shop({ steps: TWO_TURNS });
    for (const texts of [['A'], ['B'], ['C', 'More']]) await converse(texts);
    expect(mismatchesIn(await report())).toMatchObject([{ cause: 'steps-left', count: 2 }]);
  });

  test('a history that is lost is a break that says so', async () => {
    const { converse, report } = shop({ steps: TWO_TURNS });
    await converse(['Where is it?', 'When?'], { edit: () => [] });
    const checked = await report();
    expect(faultsIn(checked)).toEqual(['prefix-break/history-dropped#3']);
    expect(checked.runs[0].findings.find(({ rule }) => rule === 'prefix-break').message).toMatch(/lost or summarised/);
  });

  test('a history that is lost under other words than the script has is named as such', async () => {
    const { converse, report } = shop({ steps: TWO_TURNS });
    await converse(['Hi', 'More'], { edit: () => [] });
    expect(mismatchesIn(await report())[0].message).toMatch(/Request 3 .* lost or summarised/);
  });

  test.each([
    ['renews every id', (history) => JSON.parse(JSON.stringify(history).replaceAll('call_2_1', 'x9Kq'))],
    ['keeps only text', (history) => history.filter(({ role, content }) => role !== 'tool' && content)],
    ['rewords the first message', (history) => history.map((it, i) => (i ? it : user('Short.')))],
  ])('an agent that %s stays in its script, and a guard does not hide the break', async (_, change) => {
    const { ask, converse, report } = shop({ steps: TWO_TURNS });
    const edit = async (history) => {
      await ask(GUARD, [...change(history), user('Safe?')]);
      return change(history);
    };
    await converse(['Hi', 'More'], { edit });
    const checked = await report();
    expect(stepsIn(checked)).toEqual([null, 1, 2, null, 4]);
    expect(faultsIn(checked)).toEqual([expect.stringMatching(/^prefix-break.*#5$/)]);
  });

  test.each([
    ['in capitals', (text) => text.toUpperCase(), 'Hi', []],
    ['with a label, and edits the question', (text) => `Bot: ${text}`, 'Short.', ['prefix-break/history-edited#2']],
  ])('an agent that stores answers %s is followed, with or without a scenario', async (_, reword, question, faults) => {
    for (const scenario of [{ steps: TALK }, undefined]) {
      const { converse, report } = shop(scenario);
      const edit = ([, answer]) => (answer ? [user(question), { ...answer, content: reword(answer.content) }] : []);
      await converse(['Hi', 'More'], { edit });
      const checked = await report();
      expect([checked.runs[0].requests[1].against, faultsIn(checked)]).toEqual([1, faults]);
    }
  });

  test("a second test's own history is not taken for the first one's answers", async () => {
    const { converse, report } = shop({ steps: TALK });
    await converse(['Hi', 'More']);
    const stored = [user('Earlier'), { role: 'assistant', content: 'Done.' }];
    await converse(['Again', 'More'], { edit: (history) => (history.length ? history : stored) });
    expect(stepsIn(await report())).toEqual([1, 3, 1, 3]);
  });
});

describe('side calls', () => {
  test('one that comes first does not take the script from an agent that calls no tool', async () => {
    const { ask, converse, report } = shop({ steps: TALK });
    await ask(GUARD, [user('Where is it?')], { model: 'gpt-5-mini' });
    await converse(['Where is it?', 'When?']);
    const checked = await report();
    expect([stepsIn(checked), checked.runs[0].target, faultsIn(checked)]).toEqual([
      [null, 1, 3],
      'openai-chat:gpt-5',
      [],
    ]);
  });

  test("one under the agent's own tools and system text takes no step from it", async () => {
    const { ask, converse, report } = shop({ steps: [...TALK.slice(0, 2), ...TWO_TURNS] });
    const edit = async (history) => {
      if (history.length === 2) await ask(DESK, [...history, user('Suggest what the user will say.')]);
      return history;
    };
    await converse(['Hi', 'More', 'Bye'], { edit });
    const checked = await report();
    expect([stepsIn(checked), faultsIn(checked)]).toEqual([[1, null, 3, 4, 6], []]);
  });

  test('a guard that is shown only the newest messages breaks nothing, and has its own mark', async () => {
    const { ask, converse, report } = shop({ steps: [...TWO_TURNS, ...TWO_TURNS] });
    const edit = async (history) => {
      const recent = history.filter(({ role, content }) => role !== 'tool' && content).slice(-3);
      if (history.length) await ask(GUARD, [...recent, user('Safe?')]);
      return history;
    };
    await converse(['A', 'B', 'C', 'D'], { edit });
    const checked = await report();
    expect(faultsIn(checked)).toEqual([]);
    expect(formatReport(checked, 'text')).toMatch(/●●·●·●●·● .*\n.*· side call/);
  });

  test('a tool that starts the agent again and again is stopped, with advice', async () => {
    const { converse, report } = shop({ steps: TWO_TURNS.slice(0, 3) });
    const result = async () => (await converse(['Go on.'], { result })).at(-1).content ?? 'refused';
    await converse(['Hi'], { result });
    expect(mismatchesIn(await report())[0].message).toContain('an entry in "scripts"');
  });

  test('a copy of the agent that is given the task of a call does not play the script again', async () => {
    const steps = [{ user: 'Hi' }, { call: 'get_order', args: { task: 'Find it.' } }, { say: 'Sent.' }];
    const { ask, converse, report } = shop({ steps });
    await converse(['Hi'], { result: async () => (await ask(DESK, [user('Find it.')])).content });
    expect(stepsIn(await report())).toEqual([1, null, 2]);
  });

  test.each([
    [RESPONSES, { model: 'gpt-5.6', input: 'Hi', prompt_cache_options: { prewarm: true } }, { output: [] }],
    [
      MESSAGES,
      { model: 'claude-opus-5-5', max_tokens: 0, messages: [user('Hi')] },
      { content: [], stop_reason: 'max_tokens' },
    ],
  ])('a warm-up to %s gets an empty answer, and uses up no step', async (url, body, answer) => {
    const { post, turn, report } = stage({ steps: TALK }, []);
    expect(await post(body, url)).toMatchObject(answer);
    await turn('Hi');
    await turn('More');
    expect(stepsIn(await report())).toEqual([null, 1, 3]);
  });

  test('a model list is served', async () => {
    const { fetch } = scriptedFetch({ targets: ['openai:gpt-5'], steps: TALK });
    expect(await (await fetch('https://api.openai.com/v1/models')).json()).toMatchObject({ data: [{ id: 'gpt-5' }] });
  });
});

describe('scripts', () => {
  const RESEARCHER = { system: 'Dig through old archives for facts.', tools: ['search_archive'] };
  const researcher = (match) => ({
    name: 'researcher',
    match,
    steps: [{ call: 'search_archive' }, { say: 'Found it.' }],
  });
  const steps = [{ user: 'Hi' }, { call: 'get_order', expect_result: 'Found it' }, { say: 'Sent.' }];

  test.each([{ system: 'old archives' }, { user: 'Look' }, { tool: 'search_*' }, { model: 'gpt-*', user: 'Look' }])(
    'a sub-agent that matches %j plays its own steps',
    async (match) => {
      const { converse, report } = shop({ steps, scripts: [researcher(match)] });
      await converse(['Hi'], { result: async () => (await converse(['Look.'], { agent: RESEARCHER })).at(-1).content });
      const checked = await report();
      expect([stepsIn(checked), faultsIn(checked)]).toEqual([[1, 0, 1, 2], []]);
    },
  );

  test('one that nothing plays is reported, and so is a result that lacks its text', async () => {
    const { converse, report } = shop({ steps, scripts: [researcher({ user: 'Look' })] });
    await converse(['Hi']);
    expect(mismatchesIn(await report())).toMatchObject([
      { cause: 'unexpected-result', request: 2, pointer: '/messages/3', before: 'Found it', after: 'fine' },
      { cause: 'script-unplayed', subject: 'researcher' },
    ]);
  });
});

test('after a handoff, other tools and system text are no break', async () => {
  const steps = [{ user: 'Hi' }, { call: 'get_order' }, { handoff: 'billing' }, { call: 'bill' }, { say: 'Billed.' }];
  const { turn, report } = stage({ steps });
  const billing = { instructions: 'Send invoices.', tools: [functionTool('bill')] };
  await turn('Hi');
  await turn(undefined, billing);
  await turn(undefined, billing);
  const checked = await report();
  expect([stepsIn(checked), faultsIn(checked)]).toEqual([[1, 3, 4], []]);
});

test('a freeform tool gets its input as text', async () => {
  const steps = [{ user: 'Hi' }, { call: 'patch', args: { input: '+"a"\n' } }, { say: 'Done.' }];
  const [call] = await stage({ steps }, [{ type: 'custom', name: 'patch' }]).turn('Hi');
  expect(call).toEqual({
    id: 'ctc_turn_1_0',
    type: 'custom_tool_call',
    call_id: 'call_2_1',
    name: 'patch',
    input: '+"a"\n',
    status: 'completed',
  });
});

test("the compaction endpoint's output opens the next request of the same conversation", async () => {
  const { turn, post, request, input, report } = stage({ steps: TALK.toSpliced(2, 0, { compact: 'So far.' }) });
  await turn('Hi');
  const { object, output } = await post(request(), `${RESPONSES}/compact`);
  expect([object, output[0].type]).toEqual(['response.compaction', 'compaction']);
  input.splice(0, input.length, ...output);
  await turn('More');
  const checked = await report();
  expect([stepsIn(checked), faultsIn(checked)]).toEqual([[1, 4], []]);
});

describe('with no scenario', () => {
  test('every answer is other text, and not even a forced tool is called', async () => {
    const { ask, converse } = shop();
    const forced = { tool_choice: { type: 'function', function: { name: 'get_order' } } };
    const answers = [
      ...(await converse(['Hi', 'Hi'])),
      ...(await converse(['Hi'])),
      await ask(DESK, [user('Go')], forced),
    ];
    expect(new Set(answers.map(({ content }) => content)).size).toBe(4);
    expect(answers.filter(({ tool_calls }) => tool_calls)).toEqual([]);
  });

  test('a guard is a side call, and hides no break', async () => {
    const { ask, converse, report } = shop();
    const edit = async (history) => {
      await ask(GUARD, [...history, user('Safe?')]);
      return history.map((it, i) => (i ? it : user('Short.')));
    };
    await converse(['Hi', 'More'], { edit });
    const checked = await report();
    expect([stepsIn(checked), faultsIn(checked)]).toEqual([[null, 1, null, 2], ['prefix-break/history-edited#4']]);
  });
});
