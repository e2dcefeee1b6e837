/** A test server's port differs from run to run. */
export function withoutPort(url: string | undefined): string | undefined {
  return url?.replace(/^(\w+:\/\/[^/]*):\d+(?=[/?]|$)/, '$1');
}
