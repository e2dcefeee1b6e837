import { expect, test } from 'vitest';
import { countText } from '../../src/wire/tally/text';

function count(text: string) {
  const counted = { text: 0, digits: 0 };
  countText(text, counted);
  return counted;
}

// The figures are those of OpenAI's o200k tokenizer.
test.each([
  [
    'prose',
    'Answer questions about bicycles and orders. If a customer asks for a refund, look the order up first.',
    21,
  ],
  [
    'code',
    'export function total(items: Item[]) {\n  return items.reduce((sum, { unitPrice }) => sum + unitPrice, 0);\n}\n',
    29,
  ],
  ['JSON', '{"order_id":"A-48213","status":"shipped","items":[{"sku":"TR-9","count":2}],"paid":true}', 32],
  ['ids', '3f2b8c1e-9a47-4d06-b5e3-71c0d2a9f864 2026-03-14T09:26:53Z', 44],
  ['Japanese', '注文を確認してから、自転車がいつ届くかをお客様に伝えてください。', 21],
  ['Russian', 'Сначала найдите заказ, а затем сообщите покупателю, когда привезут его велосипед.', 20],
  ['emoji', '🚲🎉🙏🚀📦🔥🛠💬', 15],
])('%s is within a quarter of a real tokenizer', (_, text, tokens) => {
  expect(Math.abs(count(text).text / tokens - 1)).toBeLessThan(0.25);
});

// Everyday words of two characters are one token, and rare characters take two, so Chinese varies more.
test('Chinese is under a token for each character', () => {
  const text = '请先查询订单，再告诉顾客自行车什么时候送到。如果需要退款，请联系客服。';
  expect(count(text).text).toBeGreaterThan(19);
  expect(count(text).text).toBeLessThan(0.8 * text.length);
});

test('an empty text has no tokens', () => {
  expect(count('')).toEqual({ text: 0, digits: 0 });
});

test('digits come in threes, and the rest are counted for tokenizers that take them singly', () => {
  expect(count('1234567')).toEqual({ text: 3, digits: 4 });
});
