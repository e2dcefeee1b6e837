// The URL of a logged request, which decides its host, its format and for some hosts its model.
import { generatesNothing, routeOf } from '../../formats/endpoint';
import { asString } from '../../json/value';
import { PROVIDERS, serviceNamed } from '../../providers';
import { remembering } from '../../support/remember';
import type { Beside } from './beside';

/** docs.aws.amazon.com/bedrock/latest/userguide/model-invocation-logging.html */
const BEDROCK_PATHS: Record<string, string> = {
  InvokeModel: 'invoke',
  InvokeModelWithResponseStream: 'invoke-with-response-stream',
  Converse: 'converse',
  ConverseStream: 'converse-stream',
  CountTokens: 'count-tokens',
};

function bedrockUrl(beside: Beside, model: string): string | undefined {
  const operation = asString(beside.named('operation')) ?? '';
  if (!Object.hasOwn(BEDROCK_PATHS, operation)) return undefined;
  const region = asString(beside.named('region')) ?? 'us-east-1';
  return `https://bedrock-runtime.${region}.amazonaws.com/model/${model}/${BEDROCK_PATHS[operation]}`;
}

/** A row of Vertex's request-response table names the model as a resource. */
function vertexUrl(model: string, hasContents: boolean): string | undefined {
  const resource = /publishers\/[^/]+\/models\/[^/]+$/.exec(model)?.[0];
  return (
    resource && `https://aiplatform.googleapis.com/v1/${resource}:${hasContents ? 'generateContent' : 'rawPredict'}`
  );
}

/** An application also logs the URL that it was called at, and that may end in `/messages` too. */
const isProviders = remembering(
  (url) => generatesNothing(url) || (routeOf(url) !== undefined && !/(?<!v1)\/messages\/?(\?|$)/.test(url)),
);

export function joinUrl(base: string | undefined, url: string | undefined): string | undefined {
  return base && url && !url.includes('//') ? `${base.replace(/\/$/, '')}/${url.replace(/^\//, '')}` : (url ?? base);
}

export function urlBeside(beside: Beside, hasContents: boolean): string | undefined {
  const model = beside.text('model');
  const ofCloud = model && (bedrockUrl(beside, model) ?? vertexUrl(model, hasContents));
  if (ofCloud) return ofCloud;
  const url = beside.text('url');
  const base = beside.text('baseUrl');
  return joinUrl(base?.includes('//') ? base : undefined, url && isProviders(url) ? url : undefined);
}

/** Where a provider that a log names takes requests, such as `anthropic` or `openai.responses`. Empty if unknown. */
export const originOf: (provider: string) => string = remembering((provider) => {
  const name = provider.split(/[._-]/).find((word) => PROVIDERS.includes(word));
  return (name && /^https:\/\/[^/]+/.exec(serviceNamed(name, '')?.route.baseUrl ?? '')?.[0]) || '';
});
