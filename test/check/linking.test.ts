import { describe, expect, test } from 'vitest';
import { RequestStream } from '../../src/check/request-stream';
import { PieceStore } from '../../src/wire/pieces';
import { chat, checkEntries, type Fields, findingsOf, gemini, linksOf, system, turns, user } from '../support/traffic';
import { runWith } from '../support/traffic-store';

const tools = [chat.tool('get_order')];
const ask = (history: unknown[], prompt = 'You help cyclists.', more: Fields = {}) =>
  chat.request([system(prompt), ...history], { tools, ...more });
const lookUp = (id: string) => [chat.call(`call_${id}_0000`), chat.result(`call_${id}_0000`, `Order ${id}.`)];
/** The requests of a conversation with one call a turn. */
function conversation(name: string, count: number) {
  const calls = Array.from({ length: count - 1 }, (_, turn) => lookUp(`${name}${turn}`));
  return Array.from({ length: count }, (_, turn) => [user(`I am ${name}.`), ...calls.slice(0, turn).flat()]);
}
const [a1, a2, a3] = conversation('Ada', 3) as [unknown[], unknown[], unknown[]];
const [b1, b2] = conversation('Bo', 2) as [unknown[], unknown[]];

async function expectVerdicts(entries: unknown[], links: string[], findings: string[] = []) {
  const report = await checkEntries(entries);
  expect({ links: linksOf(report), findings: findingsOf(report) }).toEqual({ links, findings });
}

const SYSTEM_CHANGED = 'prefix-break system-changed /messages/0/content';

describe('whatever lies between', () => {
  test('interleaved conversations, one of them with a fault', () =>
    expectVerdicts(
      [ask(a1), ask(b1), ask(a2), ask(b2), ask(a3, 'You help riders.')],
      ['1 first', '2 first', '3 extends 1', '4 extends 2', '5 breaks 3'],
      [`5 error ${SYSTEM_CHANGED}`],
    ));

  test('a retry', () =>
    expectVerdicts(
      [a1, a2, a2, a3].map((it) => ask(it)),
      ['1 first', '2 extends 1', '3 identical 2', '4 extends 3'],
    ));

  test('a side call with the same history', () =>
    expectVerdicts(
      [ask(a1), ask(a2), ask(a2, 'Write a title.', { tools: undefined }), ask(a3)],
      ['1 first', '2 extends 1', '3 first', '4 extends 2'],
    ));

  test("a summariser is another agent's call, and the agent goes on from its own request", () =>
    expectVerdicts(
      [ask(a1), ask(a2), ask([...a3, user('Sum up.')], 'Write summaries.', { tools: undefined }), ask(a3)],
      ['1 first', '2 extends 1', '3 first', '4 extends 2'],
    ));

  test('so is a title call under the same label, with no tools to go by', () =>
    expectVerdicts(
      [
        ask(turns('Hi')),
        ask(turns('Hi', 'Hello.', 'Name it.'), 'Write titles.'),
        ask(turns('Hi', 'Hello.', 'Brakes?')),
      ].map(({ url, body }) => ({ conversation: 'x', url, body: { ...body, tools: [] } })),
      ['1 first', '2 first', '3 extends 1'],
    ));

  test('a history that goes on with no tools and no system text is a guess', () =>
    expectVerdicts(
      [ask(a1), ask(a2), chat.request(a3)],
      ['1 first', '2 extends 1', '3 breaks 2'],
      ['3 warning prefix-break tool-removed /tools/0'],
    ));

  test('a newest message that is written anew after a break is a branch, not a second break', () => {
    const more = { tools: [...tools, chat.tool('refund')] };
    return expectVerdicts(
      [
        ask(turns('hi')),
        ask(turns('hi')),
        ...['Brakes?', 'Tyres?'].map((it) => ask(turns('hi', 'Hello.', it), undefined, more)),
      ],
      ['1 first', '2 identical 1', '3 breaks 2', '4 forks 3'],
      ['3 error prefix-break tool-added /tools/1'],
    );
  });

  test('forks each go on from their own branch', () => {
    const [left, right] = [lookUp('left'), lookUp('right')].map((calls) => [...a2, ...calls]) as [unknown[], unknown[]];
    return expectVerdicts(
      [a2, left, right, [...left, ...lookUp('l2')], [...right, ...lookUp('r2')]].map((it) => ask(it)),
      ['1 first', '2 extends 1', '3 extends 1', '4 extends 2', '5 extends 3'],
    );
  });

  test.each([
    ['no instructions', [system('You help cyclists.')], []],
    ['instructions, where the conversation has none', [], [system('Write a title.')]],
  ])('a side call to another model, with %s', (_, own, side) => {
    const talk = turns('My chain slips in the third gear.', 'Since when does it slip?', 'Since Monday.');
    return expectVerdicts(
      [
        chat.request([...own, talk[0]]),
        chat.request([...side, ...talk.slice(0, 2), user('A title, please.')], { model: 'gpt-5-mini' }),
        chat.request([...own, ...talk]),
      ],
      ['1 first', '2 first', '3 extends 1'],
    );
  });

  test('a rewind', () =>
    expectVerdicts(
      [a2, a3, a2].map((it) => ask(it)),
      ['1 first', '2 extends 1', '3 identical 1'],
    ));

  test('labelled conversations never mix', () =>
    expectVerdicts(
      [
        { conversation: 'x', ...ask(a1) },
        { conversation: 'y', ...ask(a1, 'Other.') },
        { conversation: 'x', ...ask(a2) },
      ],
      ['1 first', '2 first', '3 extends 1'],
    ));
});

describe('the link survives the fault', () => {
  test('a library adds a turn of its own when it loads a tool', () =>
    expectVerdicts(
      [
        ask([user('Refund order 12.')]),
        ask([user('Refund order 12.'), ...a3.slice(1)], undefined, { tools: [...tools, chat.tool('refund')] }),
      ],
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break tool-added /tools/1'],
    ));

  test('a short first message that comes back trimmed', () =>
    expectVerdicts(
      [ask(turns('Where is my new bike?\n')), ask(turns('Where is my new bike?', 'In Oslo.', 'Why?'))],
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break history-edited /messages/1/content'],
    ));

  test('a newest message that comes back in other words is a guess', () => {
    const start = ['My chain slips in the third gear.', 'Since when does it slip like that?'];
    return expectVerdicts(
      [start.slice(0, 1), [...start, 'Since Monday.'], [...start, 'A week, he says.', 'Oil it.', 'Thanks.']].map((it) =>
        ask(turns(...it)),
      ),
      ['1 first', '2 extends 1', '3 breaks 2'],
      ['3 warning prefix-break history-edited /messages/3/content'],
    );
  });

  const talk = turns('Hi', 'Hello.', 'My chain slips.', 'Which gear?', 'The third.', 'Adjust the cable.', 'How?');

  test('a sliding window', () =>
    expectVerdicts(
      [talk.slice(0, 3), talk.slice(0, 5), talk.slice(2, 7)].map((it) => ask(it)),
      ['1 first', '2 extends 1', '3 breaks 2'],
      ['3 error prefix-break history-dropped /messages/1/content'],
    ));

  test('a window of one short turn', () =>
    expectVerdicts(
      [talk.slice(0, 3), talk.slice(1, 5)].map((it) => ask(it)),
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break history-dropped /messages/1/content'],
    ));

  test('one changed clause in a system text with no spaces', () =>
    expectVerdicts(
      [
        ask(talk.slice(0, 1), '你是客服。请简短回答。不要猜测。今天是周一。', { tools: [] }),
        ask(talk.slice(0, 3), '你是客服。请简短回答。不要猜测。今天是周二。', { tools: [] }),
      ],
      ['1 first', '2 breaks 1'],
      [`2 error ${SYSTEM_CHANGED}`],
    ));

  test('a changed model', () =>
    expectVerdicts(
      [ask(a1), ask(a2, undefined, { model: 'gpt-5-mini' })],
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break model-changed /model'],
    ));

  test('a first message that changes on every request', () =>
    expectVerdicts(
      [a1, a2, a3].map((history, turn) => ask([user(`It is 10:0${turn}. I am Ada from Tromsø.`), ...history.slice(1)])),
      ['1 first', '2 breaks 1', '3 breaks 2'],
      ['2 error prefix-break history-edited /messages/1/content'],
    ));

  test('an edited request is not linked to an older one that it extends', () =>
    expectVerdicts(
      [ask(a1), ask(a2), ask([...a2.slice(0, 2), chat.result('call_Ada0_0000', '[pruned]'), ...lookUp('next')])],
      ['1 first', '2 extends 1', '3 breaks 2'],
      ['3 error prefix-break history-edited /messages/3/content'],
    ));

  test('a retry with other tools, in a log that starts mid-conversation', () =>
    expectVerdicts(
      [ask(a3), ask(a3, undefined, { tools: [...tools, chat.tool('refund')] })],
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break tool-added /tools/1'],
    ));

  test('a note cut from the last message, in a log that starts mid-conversation', () =>
    expectVerdicts(
      [ask([...talk.slice(0, 2), user('My chain slips. (Note: be brief.)')]), ask(talk.slice(0, 5))],
      ['1 first', '2 breaks 1'],
      ['2 error prefix-break history-edited /messages/3/content'],
    ));
});

describe('a system text that is nearly all retrieved', () => {
  const spell = (number: number) => [...`${number}`].map((digit) => 'bcdfghjklm'[+digit]).join('');
  /** No two seeds have a word in common. */
  const words = (seed: number) => Array.from({ length: 20 }, (_, index) => `${spell(seed)}a${spell(index)}`).join(' ');
  const under = (prompt: string, length: number, talk = 1) =>
    chat.request([system(prompt), ...turns(...Array.from({ length }, (_, index) => words(100 * talk + index)))]);

  test('is a guess once more such texts have come than a pipeline has agents, and one conversation', async () => {
    const report = await checkEntries(
      [...Array(9).keys()].map((turn) => under(`Context: ${words(turn)}`, 2 * turn + 1)),
    );
    expect(linksOf(report).slice(6)).toEqual(['7 first', '8 breaks 7', '9 breaks 8']);
    const { findings, agents } = report.runs[0];
    expect(findings).toMatchObject([{ cause: 'system-changed', severity: 'warning', count: 2, conversations: 1 }]);
    expect(agents.reduce((sum, { conversations }) => sum + conversations, 0)).toBe(1);
  });

  test('is one sooner under a first line that stays', () =>
    expectVerdicts(
      [0, 1, 2].map((turn) => under(`<memories>\n${words(turn)}`, 2 * turn + 1)),
      ['1 first', '2 first', '3 breaks 2'],
      [`3 warning ${SYSTEM_CHANGED}`],
    ));

  test('is not mistaken for a pipeline of agents, whose texts come again', async () => {
    const entries = [1, 2, 3, 4, 5, 6].flatMap((talk) =>
      [0, 1, 2, 3, 4].map((stage) => under(`# Role\n${words(stage)}`, 2 * stage + 1, talk)),
    );
    const report = await checkEntries(entries);
    expect([report.runs[0].agents.length, findingsOf(report)]).toEqual([5, []]);
  });

  test('is not mistaken for a guard and a title call, since the conversation comes back', () =>
    expectVerdicts(
      [under(words(0), 1), under('Flag abuse.', 3), under(words(0), 3), under('Write a title.', 5)],
      ['1 first', '2 first', '3 extends 1', '4 first'],
    ));
});

describe('what may be no fault is a warning', () => {
  const talk = turns(
    'My chain slips.',
    'That is mostly a worn chain or a stretched cable, so tell me in which gear it slips.',
    'The third.',
  );

  test.each([
    ['an eval that sends one history to two models', [ask(talk), ask(talk, undefined, { model: 'gpt-5-mini' })]],
    ['an eval that sends it under two prompts', [ask(talk), ask(talk, 'You help cyclists. Be brief.')]],
    [
      'a side call to another model, with no tools',
      [ask(talk.slice(0, 1)), ask(talk, undefined, { model: 'gpt-5-mini', tools: undefined })],
    ],
    [
      'a side call with instructions, in a chat that has none',
      [chat.request(talk.slice(0, 1)), chat.request([system('Write a title.'), ...talk])],
    ],
    ['an alias, and then its release', [ask(a1), ask(a2, undefined, { model: 'gpt-5-2025-08-07' })]],
    [
      'a new date, days after the entry expired',
      [a1, a2].map((it, turn) => ({ time: Date.UTC(2027, 0, 2 + 3 * turn), ...ask(it, `It is day ${turn}.`) })),
    ],
  ])('%s', async (_, entries) => {
    const { findings } = (await checkEntries(entries)).runs[0];
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(['warning prefix-break']);
  });

  test.each([
    [
      'a conversation that is sent again to another model',
      [ask(talk.slice(0, 1)), ask(talk), ask(talk, undefined, { model: 'gpt-5-mini' })],
    ],
    [
      'an edited history, days later',
      [a2, [a2[0], a2[1], chat.result('call_Ada0_0000', '[object Object]'), ...lookUp('next')]].map((it, turn) => ({
        time: Date.UTC(2027, 0, 2 + 3 * turn),
        ...ask(it),
      })),
    ],
    [
      'two releases of one model',
      [a1, a2].map((it, turn) => ask(it, undefined, { model: `gpt-4o-2024-0${5 + 3 * turn}-06` })),
    ],
    [
      'a new text, when a longer lifetime would have kept the entry',
      [a1, a2].map((it, turn) => ({ time: Date.UTC(2027, 0, 2, 3 * turn), ...ask(it, `It is hour ${turn}.`) })),
    ],
  ])('but not %s', async (_, entries) => {
    const { findings } = (await checkEntries(entries)).runs[0];
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([{ rule: 'prefix-break' }]);
  });
});

describe('many users', () => {
  test("a stock opening, in a stranger's conversation that began before the log", () =>
    expectVerdicts(
      [
        ask(turns('What can you do for me?'), 'You help cyclists. This is Ada.'),
        ask(
          turns('What can you do for me?', 'Orders.', 'Where is mine?', 'In Oslo.', 'Why?'),
          'You help cyclists. This is Bo.',
        ),
      ],
      ['1 first', '2 first'],
    ));

  test("a result that turns up deep in a stranger's history", () => {
    const say = (words: string) => gemini.user({ text: words });
    const lookUp = (id: string) => [gemini.model(gemini.call('find', { id })), gemini.user(gemini.result('find'))];
    const stranger = [say('I am Bo.'), ...lookUp('b'), gemini.model({ text: 'Shipped.' }), say('When is it due?')];
    return expectVerdicts(
      [
        gemini.request([say('I am Ada.'), ...lookUp('a')]),
        gemini.request([...stranger, gemini.model({ text: 'On Friday.' }), say('Thanks.')]),
      ],
      ['1 first', '2 first'],
    );
  });

  const HELLO = 'Hello! How can I help?';
  const names = ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal', 'Ivy', 'Jo', 'Kit', 'Lu'];
  const script = (name: string, index: number) =>
    turns(
      'hi',
      HELLO,
      `Where is my order ${index}?`,
      'Shall I look it up?',
      'yes',
      `It ships today, ${name}.`,
      'thanks',
    );
  const examples = [user('Where is order 1?'), ...lookUp('example'), ...turns('', 'It has shipped.').slice(1)];
  const severities = async (entries: unknown[]) =>
    findingsOf(await checkEntries(entries)).map((it) => it.split(' ')[1]);

  test('who open alike and get canned replies raise nothing', async () => {
    const inStep = [1, 3, 5, 7].flatMap((length) => names.map((name, i) => ask(script(name, i).slice(0, length))));
    const inTurn = names.flatMap((name, i) => [1, 3, 5, 7].map((length) => ask(script(name, i).slice(0, length))));
    expect([await severities(inStep), await severities(inTurn)]).toEqual([[], []]);
  });

  test('with a system text each are told apart', async () => {
    const entries = [1, 3, 5, 7].flatMap((length) =>
      names.map((name, i) => ask(script(name, i).slice(0, length), `You help ${name}.`)),
    );
    const report = await checkEntries(entries);
    expect(linksOf(report).slice(12)).toEqual(entries.slice(12).map((_, i) => `${i + 13} extends ${i + 1}`));
    expect(findingsOf(report)).toEqual([]);
  });

  test('a fault is seen in the second of two who sent the same first request', () =>
    expectVerdicts(
      [
        ask(turns('hi')),
        ask(turns('hi')),
        ask(turns('hi', HELLO, 'Brakes?')),
        ask(turns('hi', HELLO, 'Tyres?'), undefined, { tools: [...tools, chat.tool('refund')] }),
      ],
      ['1 first', '2 identical 1', '3 extends 2', '4 breaks 2'],
      ['4 error prefix-break tool-added /tools/1'],
    ));

  test('questions after the same examples fork', () =>
    expectVerdicts(
      ['Where is order 2?', 'Where is order 3?'].map((question) => ask([...examples, user(question)])),
      ['1 first', '2 forks 1'],
    ));

  test.each([
    [
      'the same example calls under a system text each',
      [ask([...examples, user('Brakes?')], 'You help Ada.'), ask([...examples, user('Tyres?')], 'You help Bo.')],
    ],
    [
      'a profile each before the same example calls',
      [ask([user('Ada, Oslo'), ...examples, user('Brakes?')]), ask([user('Bo, Rome'), ...examples, user('Tyres?')])],
    ],
    [
      'a templated question, met mid-conversation',
      [
        ask([...examples, user('Where is order 2?')]),
        ask([...examples, ...turns('Where is order 3?', 'Oslo.', 'Good')]),
      ],
    ],
    [
      'a canned greeting, met mid-conversation',
      [ask(turns('hi')), ask(script('Ada', 1).slice(0, 3)), ask(script('Bo', 2).slice(0, 5))],
    ],
    [
      'a canned question and answer, met mid-conversation',
      [ask(turns('Brakes?', 'Anything else?', 'no')), ask(turns('Tyres?', 'Anything else?', 'no', 'Bye.', 'Bye'))],
    ],
    ['one common word, met mid-conversation', [ask(turns('hi')), ask(turns('Are you there?', 'Yes.', 'hi'))]],
  ])('%s gives no error', async (_, entries) => {
    expect(
      (await checkEntries(entries)).runs[0]?.findings.filter(
        ({ rule, severity }) => rule === 'prefix-break' && severity === 'error',
      ),
    ).toEqual([]);
  });
});

describe('nothing-compared', () => {
  test('fails a log in which no request continues another', () =>
    expectVerdicts(
      [ask(a1), ask(b1, 'Write titles.', { tools: [] })],
      ['1 first', '2 first'],
      ['error nothing-compared no-pairs'],
    ));

  test('passes one whose requests were compared for a shared start', () =>
    expectVerdicts([ask(a1), ask(b1)], ['1 first', '2 first']));

  test('fails a log without times that is sorted newest first', () =>
    expectVerdicts(
      [a3, a2, a1].map((it) => ask(it)),
      ['1 first', '2 forks 1', '3 forks 1'],
      ['error nothing-compared out-of-order'],
    ));

  test.each([
    ['no time', undefined],
    ['a date for a time', '2027-01-02'],
  ])('fails such a log when its breaks keep its requests apart, with %s', async (_, time) => {
    const entries = [a3, a2, a1].map((it, index) => ({
      time,
      ...ask(it, `You help cyclists. It is 10:0${3 - index}.`),
    }));
    expect(findingsOf(await checkEntries(entries))).toContain('error nothing-compared out-of-order');
  });

  test('is silent once any source has a pair', async () => {
    const report = await checkEntries([
      { target: 'a', ...ask(b1) },
      ...[a1, a2].map((it) => ({ target: 'b', ...ask(it) })),
    ]);
    expect([report.ok, findingsOf(report)]).toEqual([true, []]);
  });
});

describe('with little memory', () => {
  const others = Array.from({ length: 30 }, (_, i) => conversation(`other${i}`, 2).map((it) => ask(it))).flat();

  test('a conversation that goes on stays linked while others are forgotten', () => {
    const entries = conversation('Ada', 30).flatMap((history, i) => [ask(history), ...others.slice(2 * i, 2 * i + 2)]);
    const [small, large] = [new RequestStream({ soft: 1, hard: 120_000 }), new RequestStream()];
    expect(runWith(new PieceStore(), entries, small)).toEqual(runWith(new PieceStore(), entries, large));
    expect(small.linker.size).toBeLessThan(large.linker.size / 2);
  });

  test('one that comes back after it was forgotten is reported, not passed in silence', () => {
    const run = runWith(
      new PieceStore(),
      [ask(a1), ask(a2), ...others, ask(a3)],
      new RequestStream({ soft: 1, hard: 30_000 }),
    );
    expect(run.requests.at(-1)?.prefix).toBe('first');
    expect(run.findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
      { rule: 'nothing-compared', cause: 'too-far-apart', severity: 'warning' },
    ]);
  });

  test('by default, a conversation outlasts 48 MB of others', async () => {
    const large = Array.from({ length: 48 }, (_, i) =>
      ask([user(`${i} ${`${'bcdefgh'[i % 7]}ain${'aeioubc'[i % 6]}ble `.repeat(2 ** 17)}`)]),
    );
    const report = await checkEntries([ask(a1), ask(a2), ...large, ask(a3, 'You help riders.')]);
    expect([linksOf(report).at(-1), findingsOf(report)]).toEqual(['51 breaks 2', [`51 error ${SYSTEM_CHANGED}`]]);
  });
});

test('a request that extends a greeting by many turns goes on from it', async () => {
  const talk = turns('Hi', 'a', 'b', 'c', 'd', 'e', 'f');
  const report = await checkEntries([chat.request(talk.slice(0, 1)), chat.request(talk)]);
  expect(linksOf(report)).toEqual(['1 first', '2 extends 1']);
});
