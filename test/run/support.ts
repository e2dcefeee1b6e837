import { join } from 'node:path';
import { type Report, type ScenarioFile, type ScriptedFetchOptions, scriptedFetch } from '../../src';
import { ROOT } from '../support/cli';

export const SHOP = join(ROOT, 'fixtures/agent/shop.scenario.json');
export const BREAKING_AGENT = [process.execPath, join(ROOT, 'fixtures/agent/agent.mjs')];
export const MENDED_AGENT = [process.execPath, join(ROOT, 'fixtures/agent/mended.mjs')];
export const RESPONSES = 'https://api.openai.com/v1/responses';
export const MESSAGES = 'https://api.anthropic.com/v1/messages';

/** A command that runs this module source. */
export const nodeScript = (source: string) => [process.execPath, '--input-type=module', '-e', source];

/** Each error and warning as `rule/cause#request`. */
export function faultsIn({ runs }: Report) {
  return runs
    .flatMap(({ findings }) => findings)
    .filter(({ severity }) => severity !== 'info')
    .map(({ rule, cause, request }) => `${rule}${cause ? `/${cause}` : ''}${request ? `#${request}` : ''}`);
}

export const stepsIn = ({ runs }: Report) => runs[0].requests.map(({ step }) => step);

export const functionTool = (name: string, more = {}) => ({
  type: 'function',
  name,
  parameters: { type: 'object', properties: {} },
  ...more,
});

/** A scripted provider, and a Responses agent on it that a test drives by hand. */
export function stage(
  scenario: ScenarioFile,
  tools: object[] = [functionTool('get_order')],
  options?: ScriptedFetchOptions,
) {
  const script = scriptedFetch(scenario, options);
  const input: object[] = [];
  const headers: Record<string, string> = {};

  async function post(body: object | string | Uint8Array, url = RESPONSES) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const response = await script.fetch(url, { method: 'POST', headers, body: isRaw ? body : JSON.stringify(body) });
    return { ...JSON.parse(await response.text()), status: response.status };
  }

  const request = (more = {}) => ({ model: 'gpt-5.6', instructions: 'Run the desk.', tools, input, ...more });

  /** Sends the history, and appends the answer and a result for each function call. */
  async function turn(user?: string, more = {}) {
    if (user) input.push({ role: 'user', content: user });
    const { output } = await post(request(more));
    input.push(...output);
    for (const { type, call_id } of output)
      if (type === 'function_call') input.push({ type: 'function_call_output', call_id, output: 'fine' });
    return output;
  }

  return { ...script, input, headers, post, request, turn };
}
