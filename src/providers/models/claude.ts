// Sources: Anthropic's pages on prompt caching, tool search and mid-conversation system messages (2026-08-22 and
// 2026-11-01), the types of @anthropic-ai/sdk 1.25.0, and the model catalog of @ai-sdk/anthropic 4.0.129.
import { remembering } from '../../support/remember';

import { versionOf } from './version';

export interface ClaudeModel {
  version: number;
  minimumTokens: number;
  toolSearch: boolean;
  /** Takes `role: "system"` inside `messages`. */
  systemRole: boolean;
  /** `tool_addition` and `tool_removal`: not at all, by reference, or by definition too. */
  toolChanges: 'none' | 'unconfirmed' | 'reference' | 'definition';
  /** Thinking blocks are tied to the prefix before them: on every account, or on newer accounts only. */
  binding: 'none' | 'newer-accounts' | 'always';
  forcedToolChoice: boolean;
  stripsThinking: boolean;
}

type Row = [
  family: string,
  since: number,
  minimumTokens: number,
  toolChanges: ClaudeModel['toolChanges'],
  binding: ClaudeModel['binding'],
  forcedToolChoice: boolean,
];

/** Newest first within a family. A model takes the first row that it is not older than. */
const ROWS: Row[] = [
  ['opus', 506, 512, 'unconfirmed', 'newer-accounts', false],
  ['opus', 505, 512, 'definition', 'newer-accounts', false],
  ['opus', 500, 512, 'reference', 'none', true],
  ['opus', 408, 1024, 'reference', 'none', true],
  ['opus', 407, 2048, 'none', 'none', true],
  ['opus', 405, 4096, 'none', 'none', true],
  ['opus', 0, 1024, 'none', 'none', true],
  ['sonnet', 505, 512, 'unconfirmed', 'newer-accounts', false],
  ['sonnet', 0, 1024, 'none', 'none', true],
  ['haiku', 505, 512, 'unconfirmed', 'newer-accounts', true],
  ['haiku', 405, 4096, 'none', 'none', true],
  ['haiku', 0, 2048, 'none', 'none', true],
  ['fable', 502, 512, 'unconfirmed', 'always', false],
  ['fable', 501, 512, 'unconfirmed', 'newer-accounts', false],
  ['fable', 0, 512, 'reference', 'none', true],
  ['mythos', 501, 512, 'unconfirmed', 'always', false],
  ['mythos', 0, 512, 'unconfirmed', 'none', true],
];

const KEEPS_THINKING_SINCE: Record<string, number> = { opus: 405, sonnet: 406, haiku: 500 };

/** Reads `claude-opus-4-8`, `claude-3-5-haiku-20241022`, `anthropic/claude-sonnet-4.6` and Bedrock ids. */
export const claudeModel: (id: string) => ClaudeModel | undefined = remembering((id) => {
  const found = (
    /claude-(?<family>[a-z]+)-(?<major>\d{1,2})(?:[-.](?<minor>\d{1,2}))?(?!\d)/i.exec(id) ??
    /claude-(?<major>\d)(?:[-.](?<minor>\d))?-(?<family>[a-z]+)/i.exec(id)
  )?.groups;
  const family = found?.family?.toLowerCase() ?? '';
  const version = versionOf(found?.major ?? 0, found?.minor);
  const row = ROWS.find(([name, since]) => name === family && version >= since);
  if (!row) return undefined;
  const [, , minimumTokens, toolChanges, binding, forcedToolChoice] = row;
  return {
    version,
    minimumTokens,
    toolSearch: version >= 405,
    systemRole: toolChanges !== 'none',
    toolChanges,
    binding,
    forcedToolChoice,
    stripsThinking: version < (KEEPS_THINKING_SINCE[family] ?? 0),
  };
});
