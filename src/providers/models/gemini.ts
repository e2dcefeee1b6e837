// Source: Google's context caching overview (2026-08-22) and its page on thought signatures.
import { remembering } from '../../support/remember';

import { versionOf } from './version';

export interface GeminiModel {
  version: number;
  minimumTokens: number;
}

export const geminiModel: (id: string) => GeminiModel | undefined = remembering((id) => {
  const found = /gemini-(\d{1,2})(?:\.(\d+))?(?!\d)/i.exec(id);
  if (!found) return undefined;
  const version = versionOf(found[1] as string, found[2]);
  return { version, minimumTokens: version >= 300 ? 4096 : 2048 };
});
