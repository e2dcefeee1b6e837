// List prices, looked up by whole model name, so that a model never gets the price of one that it merely resembles.

/** US dollars per million tokens. */
export interface KnownPrice {
  input: number;
  cache_read: number;
  cache_write?: number;
  source: 'scenario' | 'catalogue';
  priced_as: string;
}

type Row = [id: string, names: string[], input?: number, cacheRead?: number, cacheWrite?: number];

/** `openai-compatible` is missing on purpose: whoever serves the model sets its price. */
const CATALOGUES: Record<string, string> = {
  openai: 'openai',
  'openai-chat': 'openai',
  azure: 'azure',
  anthropic: 'anthropic',
  google: 'google',
  bedrock: 'aws',
  moonshot: 'moonshotai',
  vertex: 'google',
};

function catalogueOf(provider: string, name: string): string | undefined {
  // Bedrock and Vertex AI take Anthropic's format too, each with its own ids and prices.
  if (provider === 'anthropic' && name.includes('anthropic.')) return 'aws';
  if (provider === 'anthropic' && name.includes('@')) return 'google';
  return CATALOGUES[provider];
}

/** The name as written, then without Bedrock's first revision, then without a release date. */
function spellingsOf(name: string): string[] {
  const unrevised = name.replace(/-v1(:0)?$/, '');
  return [name, unrevised, unrevised.replace(/[-@](20\d\d-?\d\d-?\d\d|latest)$/, '')];
}

/** `model` is `provider:model`. */
export async function cataloguePrice(model: string): Promise<KnownPrice | undefined> {
  const colon = model.indexOf(':');
  const name = model.slice(colon + 1).toLowerCase();
  const catalogue = catalogueOf(model.slice(0, colon), name);
  if (!catalogue) return undefined;
  const rows: Row[] = JSON.parse((await import('#price-table')).default[catalogue] ?? '[]');
  for (const spelling of spellingsOf(name)) {
    const [id, , input, cache_read, cache_write] = rows.find((row) => row[1].includes(spelling)) ?? [];
    if (id === undefined) continue;
    if (input === undefined || cache_read === undefined) return undefined;
    return { input, cache_read, cache_write, source: 'catalogue', priced_as: id };
  }
  return undefined;
}
