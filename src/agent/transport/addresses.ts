// One loopback server stands in for every host. This maps a host to its address there, and a request's path back.
import { homeOf } from '../../providers';
import type { Host } from '../../providers/host';
import { HOSTS } from '../../providers/hosts';

/** Clients disagree on who adds `/v1`, so only the end of a path counts. */
const OPENAI_STYLE_END = /\/(responses|chat\/completions|conversations)\b.*/;

/** Many hosts share OpenAI's paths, so each of those is told apart by its name at the start of the path. */
export function pathPrefixOf({ name, ownPaths, variables }: Host): string {
  return ownPaths || variables.common ? '' : `/${name}`;
}

/** The URL that a loopback request would have had at its provider. A port would make two runs differ. */
export function providerUrl(path: string, model: string): string {
  const [openaiStyleEnd] = OPENAI_STYLE_END.exec(path) ?? [];
  const named = HOSTS.find((host) => pathPrefixOf(host) && path.startsWith(`${pathPrefixOf(host)}/`));
  if (named && openaiStyleEnd) return named.routes.chat?.baseUrl + openaiStyleEnd;
  // A cloud's path may end in a vendor's own, and the clouds come later in the table.
  for (const { ownPaths } of HOSTS.toReversed()) {
    const [end] = ownPaths?.end.exec(path) ?? [];
    if (end) return ownPaths?.base + end;
  }
  // Other vendors' models must not be judged by the rules of OpenAI's own host.
  return homeOf('chat', model).routes.chat?.baseUrl + (openaiStyleEnd ?? path);
}
