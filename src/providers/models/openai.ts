// Sources: OpenAI's guides to prompt caching and tool search, the types of openai 7.83.0, and the model catalog of
// @ai-sdk/openai 4.0.145.
import { remembering } from '../../support/remember';

import { versionOf } from './version';

export interface OpenAiModel {
  version: number;
  /** Returns reasoning items. */
  reasons: boolean;
  toolSearch: boolean;
  /** Caches at message ends and explicit markers, for 30 minutes unless asked for longer. */
  breakpoints: boolean;
  /** What Chat Completions needs of `reasoning_effort` beside function tools. */
  chatTools: 'any-effort' | 'no-effort' | 'effort-none' | 'unsupported';
}

/** These have no effort "none", which Chat Completions demands beside tools. */
const RESPONSES_ONLY = /gpt-(6-astra|6\.1-sol|6\.2-astra|6\.2-sol)/i;

export const openAiModel: (id: string) => OpenAiModel | undefined = remembering((id) => {
  const found = /(?:^|[/.:])(?:chat)?gpt-(\d)(?:\.(\d+))?/i.exec(id);
  if (!found && !/(^|\/)o\d/i.test(id)) return undefined;
  const version = versionOf(found?.[1] ?? 4, found?.[2]);
  const chatTools = version >= 506 ? 'effort-none' : version >= 504 ? 'no-effort' : 'any-effort';
  return {
    version,
    reasons: !found || version >= 500,
    toolSearch: version >= 504,
    breakpoints: version >= 506,
    chatTools: RESPONSES_ONLY.test(id) ? 'unsupported' : chatTools,
  };
});
