import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';

interface Variation {
  id?: (turn: number, call: string) => string;
  edit?: (body, turn: number) => unknown;
}

/** Four requests of an agent that makes two parallel calls a turn. */
function recording({ id = (turn, call) => `call_${turn}_${call}_aaaa`, edit }: Variation = {}) {
  const input: object[] = [{ role: 'user', content: 'Compare the two warehouses.' }];
  const lines = [1, 2, 3, 4].map((turn) => {
    const body = structuredClone({
      model: 'gpt-5.6',
      prompt_cache_key: id(0, 'key'),
      instructions: 'Be exact.',
      input,
    });
    edit?.(body, turn);
    input.push(
      ...['north', 'south'].map((site) => ({
        type: 'function_call',
        call_id: id(turn, site),
        name: 'count',
        arguments: `{"site":"${site}"}`,
      })),
      ...['north', 'south'].map((site) => ({
        type: 'function_call_output',
        call_id: id(turn, site),
        output: `${site} has ${turn}`,
      })),
    );
    return JSON.stringify({ url: 'https://api.openai.com/v1/responses', body });
  });
  return lines;
}

async function changesTo(lines: string[], options = {}) {
  const log = (name: string, content: string[]) => ({ name, content: content.join('\n') });
  const report = await diff(log('a.jsonl', recording()), log('b.jsonl', lines), options);
  return {
    ...report,
    places: report.changes.map(({ kind, request, pointer }) => `${kind} ${request} ${pointer}`.trim()),
  };
}

test('ids and cache keys that differ consistently are no change', async () => {
  expect(await changesTo(recording({ id: (turn, call) => `other_${call}_${turn}` }))).toMatchObject({
    ok: true,
    places: [],
  });
});

test("results that answer each other's call are a change", async () => {
  const swap = ({ input }) => {
    if (input[3]) [input[3].call_id, input[4].call_id] = [input[4].call_id, input[3].call_id];
  };
  expect((await changesTo(recording({ edit: swap }))).places).toEqual([
    'message-changed 2 /input/3',
    'message-changed 2 /input/4',
  ]);
});

test('a timestamp in every request is one change, and one finding with a count', async () => {
  const { places, introduced } = await changesTo(
    recording({ edit: (body, turn) => Object.assign(body, { instructions: `Be exact. It is 09:0${turn}.` }) }),
  );
  expect(places).toEqual(['system-changed 1 /instructions']);
  expect(introduced.map(({ request, culprit, count }) => [request, culprit, count])).toEqual([[2, 'timestamp', 3]]);
});

test('a cache key that starts to rotate is a change', async () => {
  const { places } = await changesTo(
    recording({ edit: (body, turn) => Object.assign(body, { prompt_cache_key: `key${turn}` }) }),
  );
  expect(places).toEqual(['setting 2 /prompt_cache_key']);
});

test('a late edit of an old message is found', async () => {
  const { places } = await changesTo(
    recording({ edit: ({ input }, turn) => turn > 2 && Object.assign(input[3], { output: '[pruned]' }) }),
  );
  expect(places).toEqual(['message-changed 3 /input/3']);
});

test('a retry shifts no later request out of step', async () => {
  const lines = recording();
  expect((await changesTo(lines.toSpliced(1, 0, lines[1]))).places).toEqual(['request-count null /input']);
});

test('spelling is a change only with --bytes', async () => {
  const respelled = recording().map((line) => line.replace('Compare', '\\u0043ompare'));
  expect((await changesTo(respelled)).places).toEqual([]);
  expect((await changesTo(respelled, { bytes: true })).places).toEqual(['bytes 1 /input/0']);
});

test('a malformed entry is listed, and the rest compared', async () => {
  const report = await changesTo([...recording(), '{"url":"https://api.op']);
  expect(report).toMatchObject({ ok: false, places: [], unreadable: [{ file: 'b.jsonl', line: 5 }] });
});

test('every edited message is reported with both sides, and the first 20 word by word', async () => {
  const log = (colour: string) => {
    const messages = Array.from({ length: 25 }, (_, i) => ({
      role: i % 2 ? 'assistant' : 'user',
      content: `Bike ${i} in the window is ${colour} and has eleven gears.`,
    }));
    return { name: 'log', content: JSON.stringify({ model: 'gpt-5', messages }) };
  };
  const { changes } = await diff(log('red'), log('blue'));
  expect(changes.filter(({ before, after }) => before?.includes('red') && after?.includes('blue'))).toHaveLength(25);
  expect(changes.filter(({ words }) => words)).toHaveLength(20);
});
