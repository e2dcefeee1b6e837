// Source: @ai-sdk/moonshotai 3.0.98 and Kimi's page on context caching.
import { remembering } from '../../support/remember';

import { versionOf } from './version';

export interface KimiModel {
  /** Takes a system message that carries `tools`. */
  messageTools: boolean;
  minimumTokens: number;
}

export const kimiModel: (id: string) => KimiModel | undefined = remembering((id) => {
  const found = /kimi-k(\d+)(?:\.(\d+))?/i.exec(id);
  if (!found) return undefined;
  return { messageTools: versionOf(found[1] as string, found[2]) >= 300, minimumTokens: 256 };
});
