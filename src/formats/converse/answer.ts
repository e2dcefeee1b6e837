// Source: @aws-sdk/client-bedrock-runtime 3.1199.0.

import { asArray, asNumber, asObject } from '../../json/value';
import type { AnswerReader } from '../format';
import { latestCount, membersOf, summedUsage } from '../shared/usage';

export const answer: AnswerReader = {
  cacheReport(events) {
    // The SDKs give a stream's last event as `{metadata: {usage}}`.
    const usages = membersOf([...events, ...membersOf(events, 'metadata')], 'usage');
    const writes = asArray(usages.at(-1)?.cacheDetails).map(asObject);
    return {
      // Nova's InvokeModel responses end these names in `TokenCount`.
      usage: summedUsage(
        latestCount(usages, ['inputTokens']),
        latestCount(usages, ['cacheReadInputTokens'], ['cacheReadInputTokenCount']),
        latestCount(usages, ['cacheWriteInputTokens'], ['cacheWriteInputTokenCount']),
      ),
      longWrittenTokens: asNumber(writes.find(({ ttl }) => ttl === '1h')?.inputTokens),
    };
  },
};
