// Writes dist/price-table.js, the part of @pydantic/genai-prices that pricing a break needs. Loading the package
// itself takes longer than most checks.
import { writeFile } from 'node:fs/promises';
import { calcPrice, findProvider } from '@pydantic/genai-prices';

const CATALOGUES = ['openai', 'azure', 'anthropic', 'google', 'aws', 'moonshotai'];
const BEDROCK_REGIONS = ['', 'us.', 'eu.', 'au.', 'jp.', 'apac.'];
const FIRST_REVISION = /-v1(:0)?$/;

/** Later than every dated price, so that the newest applies whenever the build runs. */
export const NEWEST = new Date('2100-01-01T00:00:00Z');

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
    const [input, cache_read, cache_write] = ['input', 'cache_read', 'cache_write'].map(
      (kind) => model_price[`${kind}_mtok`]?.base ?? model_price[`${kind}_mtok`],
    );
    // A model with no cache price keeps its row, or a dated one would take the price of its undated name.
    const price = input === undefined || cache_read === undefined ? undefined : { input, cache_read, cache_write };
    if (!rows.has(model.id)) rows.set(model.id, { id: model.id, names: [], price });
    rows.get(model.id).names.push(name);
  }
  // The lookup tries each name without its first revision too.
  return [...rows.values()].map(({ id, names, price }) => [
    id,
    names.filter((name) => !FIRST_REVISION.test(name) || !names.includes(name.replace(FIRST_REVISION, ''))),
    ...(price ? Object.values(price).filter((it) => it !== undefined) : []),
  ]);
}

export default async function writePriceTable() {
  // Each catalogue stays a string until a model of that provider needs it.
  const table = Object.fromEntries(CATALOGUES.map((id) => [id, JSON.stringify(catalogueOf(id))]));
  const credit = '// Prices from @pydantic/genai-prices (MIT licence, Pydantic Services Inc.).';
  await writeFile('dist/price-table.js', `${credit}\nmodule.exports = ${JSON.stringify(table)};\n`);
}
