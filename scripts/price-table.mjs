// Writes dist/price-table.js, the part of @pydantic/genai-prices that pricing a prompt needs. Loading the package
// itself takes longer than most checks.
import { writeFile } from 'node:fs/promises';
import { calcPrice, findProvider } from '@pydantic/genai-prices';

const CATALOGUES = [
  'openai',
  'azure',
  'anthropic',
  'google',
  'aws',
  'moonshotai',
  'openrouter',
  'deepseek',
  'x-ai',
  'mistral',
  'groq',
  'zai',
  'minimax',
];
const BEDROCK_REGIONS = ['', 'us.', 'eu.', 'au.', 'jp.', 'apac.'];
const FIRST_REVISION = /-v1(:0)?$/;

/** Later than every dated price, so that the newest applies whenever the build runs, and outside DeepSeek's cheap hours. */
export const NEWEST = new Date('2100-01-01T08:00:00Z');

/** OpenRouter's write price for Gemini is for explicit markers. Gemini also caches without them, at no surcharge. */
export const FREE_WRITES = /^~?google\/gemini/;

function literalsIn(match) {
  const parts = match.or ?? match.and;
  return parts
    ? parts.flatMap(literalsIn)
    : (match.equals ?? match.starts_with ?? match.contains ?? match.ends_with ?? []);
}

/** The package also matches by prefix, which would price claude-opus-4-10 as claude-opus-4-1. The table holds whole names. */
function namesOf({ id, match }, providerId) {
  const bare = id.replace(/^regional\./, '');
  const ids = providerId === 'aws' && !id.startsWith('global.') ? BEDROCK_REGIONS.map((region) => region + bare) : [id];
  return [ids, ids.map((it) => it.replace(FIRST_REVISION, '')), literalsIn(match)]
    .flat()
    .map((name) => name.toLowerCase());
}

/** In the shape of `Tier`, in src/providers/prices/rates.ts. The package gives each figure as a number or as tiers. */
function tiersOf(id, { input_mtok, cache_read_mtok, cache_write_mtok }) {
  if (input_mtok === undefined || cache_read_mtok === undefined) return [];
  const figures = [input_mtok, cache_read_mtok];
  if (cache_write_mtok !== undefined && !FREE_WRITES.test(id)) figures.push(cache_write_mtok);
  const starts = new Set(figures.flatMap(({ tiers = [] }) => tiers.map(({ start }) => start)));
  return [0, ...[...starts].sort((a, b) => a - b)].map((above) => [
    above,
    ...figures.map((figure) => figure.tiers?.findLast(({ start }) => start <= above)?.price ?? figure.base ?? figure),
  ]);
}

function catalogueOf(providerId) {
  const { models, fallback_model_providers = [] } = findProvider({ providerId });
  const inherited = fallback_model_providers
    .filter((id) => CATALOGUES.includes(id))
    .flatMap((id) => findProvider({ providerId: id }).models);
  const rows = new Map();
  for (const name of new Set([...models, ...inherited].flatMap((model) => namesOf(model, providerId)))) {
    const found = calcPrice({ input_tokens: 1 }, name, { providerId, timestamp: NEWEST });
    if (!found) continue;
    const { model, model_price } = found;
    // A model with no cache price keeps its row, or a dated one would take the price of its undated name.
    if (!rows.has(model.id)) rows.set(model.id, { id: model.id, names: [], tiers: tiersOf(model.id, model_price) });
    rows.get(model.id).names.push(name);
  }
  // The lookup tries each name without its first revision too.
  return [...rows.values()].map(({ id, names, tiers }) => [
    id,
    names.filter((name) => !FIRST_REVISION.test(name) || !names.includes(name.replace(FIRST_REVISION, ''))),
    ...tiers,
  ]);
}

export default async function writePriceTable() {
  // Each catalogue stays a string until a model of that provider needs it.
  const table = Object.fromEntries(CATALOGUES.map((id) => [id, JSON.stringify(catalogueOf(id))]));
  const credit = '// Prices from @pydantic/genai-prices (MIT licence, Pydantic Services Inc.).';
  await writeFile('dist/price-table.js', `${credit}\nmodule.exports = ${JSON.stringify(table)};\n`);
}
