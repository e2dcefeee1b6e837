// What every test agent shares. Each prints the calls that it runs and the answers that it gets.
export const STREAM = process.env.STREAM === '1';
export const QUESTIONS = ['Where is order 7?', 'Thanks.'];
export const SCHEMA = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
export const NAMES = ['get_order', 'get_customer', 'track'];
export const isDeferred = (name) => name === 'track' || undefined;

export function runTool(name, args) {
  console.log(`> ${name} ${args.id}`);
  return 'fine';
}

/** `step` sends one request, and returns the answer's text once the model calls nothing. */
export async function converse(addQuestion, step) {
  for (const question of QUESTIONS) {
    addQuestion(question);
    let answer;
    while (answer === undefined) answer = await step();
    console.log(`> ${answer}`);
  }
}
