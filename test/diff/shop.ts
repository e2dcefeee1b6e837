export const schema = (...names: string[]) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});

export const tool = (name: string, extra = {}) => ({
  name,
  description: `Does ${name} for a customer.`,
  parameters: schema('id', 'note'),
  ...extra,
});

/** A scenario with a searchable and a gated tool. Each call gives a fresh copy. */
// biome-ignore lint/suspicious/noExplicitAny: tests edit the scenario freely
export function shop(targets: unknown[] = ['openai:gpt-5.6']): any {
  return {
    targets: [...targets],
    instructions: 'You are the support agent of a bike shop.',
    tools: [tool('get_order'), tool('get_stock'), tool('get_weather', { defer_loading: true })],
    capabilities: [{ id: 'refunds', description: 'Payouts.', tools: [tool('issue_refund')] }],
    steps: [
      { user: 'My order came soaked.' },
      { search: 'weather', finds: ['get_weather'] },
      { call: 'get_weather', args: { id: 'A' }, result: 'Rain until Friday in the whole region.' },
      { load: 'refunds' },
      { call: 'issue_refund', args: { id: 'A' }, result: 'Paid.' },
      { say: 'Refunded.' },
      { user: 'Thanks!' },
      { say: 'Goodbye.' },
    ],
  };
}
