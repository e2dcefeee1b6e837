import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { scenarioSchema } from '../../src/scenario/schema';
import { ROOT } from '../support/cli';
import { randomScenario } from '../support/random-scenario';

const read = (...path: string[]) => parse(readFileSync(join(ROOT, ...path), 'utf8'));
// The two keywords tell editors that the file is JSON with comments.
const isValid = new Ajv({ keywords: ['allowComments', 'allowTrailingCommas'] }).compile(
  read('dist/scenario.schema.json'),
);
const fixtures = readdirSync(join(ROOT, 'fixtures')).filter((name) => name.endsWith('.scenario.json'));

test.each(fixtures)('%s is valid', (name) => expect(isValid(read('fixtures', name))).toBe(true));

test('random scenarios are valid', () => {
  fc.assert(fc.property(randomScenario(), (scenario) => isValid(JSON.parse(JSON.stringify(scenario)))));
});

/** Every copy of `value` with one member removed, added or replaced. */
function* mutationsOf(value: unknown): Generator<unknown> {
  yield* [null, '', 'word', 0, 1.5, true, [], {}];
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) for (const it of mutationsOf(item)) yield value.with(index, it);
  } else if (value && typeof value === 'object') {
    yield { ...value, stray: 1 };
    for (const [key, member] of Object.entries(value)) {
      yield Object.fromEntries(Object.entries(value).filter(([other]) => other !== key));
      for (const it of mutationsOf(member)) yield { ...value, [key]: it };
    }
  }
}

test.each(fixtures)('the schema and the loader agree on every small change to %s', (name) => {
  const changed = [...mutationsOf(read('fixtures', name))];
  expect(changed.filter((it) => isValid(it) !== scenarioSchema().safeParse(it).success)).toEqual([]);
  expect(new Set(changed.map((it) => isValid(it)))).toEqual(new Set([true, false]));
});
