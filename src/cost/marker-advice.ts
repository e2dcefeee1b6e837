// Says how to get the layouts that change an agent's markers.
import type { Prompt } from '../wire/prompt';
import type { LayoutMarker } from './report';

const PLACES: Record<LayoutMarker['place'], string> = {
  'shared-start': 'the last block that conversations share',
  system: 'the end of the tools and system text',
  'previous-request': "the previous request's last block",
  'newest-message': 'the newest message',
};

const EXPLICIT_MODE = 'Set prompt_cache_options.mode to "explicit"';

/** As a request spells it, such as `5m` or `1h`. */
export function ttlOf(seconds: number): string {
  return seconds % 3600 ? `${seconds / 60}m` : `${seconds / 3600}h`;
}

/** Nothing where the host caches whatever the request says. */
export function noCacheAdvice(writes: Prompt['cache']['writes'], markerName: string): string | undefined {
  if (writes === 'everywhere') return undefined;
  return writes === 'at-markers' ? `Remove every ${markerName}.` : `${EXPLICIT_MODE}, and send no ${markerName}.`;
}

export function markerAdvice(writes: Prompt['cache']['writes'], markerName: string, markers: LayoutMarker[]): string {
  const places = markers.map(
    ({ place, pointer, lifetime_seconds }) =>
      `${PLACES[place]} (${[pointer ?? [], ttlOf(lifetime_seconds)].flat().join(', ')})`,
  );
  const mustOptOut = writes === 'at-message-ends' && markers.at(-1)?.place !== 'newest-message';
  const opening = mustOptOut ? `${EXPLICIT_MODE}, and put` : 'Put';
  const advice = `${opening} ${markerName} on ${places.join(', on ')}, and nowhere else.`;
  const isOnInstructions = markers.some(({ pointer }) => pointer?.startsWith('/instructions'));
  return isOnInstructions
    ? `${advice} "instructions" cannot hold one, so send that text as a developer message.`
    : advice;
}
