// Fits the token rates of each template to the usage that providers reported, and writes src/providers/tokens/fitted.ts.
//
//     node scripts/fit-tokens.mjs FOLDER...
//
// Each folder holds one source's recordings, with their responses. The errors that it prints are held out: each source
// is predicted by rates that were fitted without it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { PRIORS } from './token-priors.mjs';

const RATES = Object.keys(PRIORS.other);
/** How strongly a rate is held to its prior, against the recordings. */
const PRIOR_WEIGHT = 0.15;

const outfile = resolve('dist/fit-tokens.mjs');
buildSync({
  stdin: {
    resolveDir: 'src',
    contents: `export { countTokens } from './check/cache/tokens';
      export { FORMATS } from './formats';
      export { endpointOf } from './formats/endpoint';
      export { readAnswer } from './formats/read-answer';
      export { templateOf } from './providers/tokens/templates';
      export { openRecording } from './recordings';
      export { sourceOfChunks } from './recordings/window';
      export { readBody } from './formats/read-body';
      export { PieceStore } from './wire/pieces';`,
  },
  bundle: true,
  outfile,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
});
const src = await import(pathToFileURL(outfile));
rmSync(outfile);

/** The body is the whole prompt: the server holds no part of it, runs no tool, and has no attachment to measure. */
function showsAll({ held, tools, history, settings }) {
  const isHidden = ({ kind, type, tally }) =>
    kind === 'stored' || tally.media || (kind === 'tool' && type !== 'function');
  return (
    !held &&
    ![...tools.blocks, ...history.blocks].some(isHidden) &&
    !settings.some(({ name, value }) => value && /^cached_?content/i.test(name))
  );
}

/** A count is linear in the rates, so counting with one rate at a time gives how much of each thing a request has. */
function sampleOf(prompt, reported, source) {
  const { name: template, keepsThinking } = src.templateOf(prompt);
  const countWith = (only) => {
    const rates = Object.fromEntries(RATES.map((rate) => [rate, rate === only ? 1000 : 0]));
    return src.countTokens({ prompt, tools: prompt.tools, system: prompt.system }, { keepsThinking, rates }).input;
  };
  const fixed = countWith(undefined);
  const amounts = RATES.map((rate) => (countWith(rate) - fixed) / 1000);
  return {
    source,
    host: prompt.host.name,
    template,
    fixed,
    amounts,
    reported,
  };
}

async function* samplesIn(source) {
  for (const file of readdirSync(source, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const store = new src.PieceStore();
    const { entries } = await src.openRecording(
      src.sourceOfChunks([readFileSync(join(file.parentPath, file.name))]),
      store,
    );
    for await (const entry of entries) {
      if ('malformed' in entry || !(entry.pieces || entry.body[0] === 0x7b)) continue;
      const body = entry.pieces ?? src.readBody(entry.body, store);
      const endpoint = src.endpointOf(entry, body);
      const prompt = endpoint && src.FORMATS[endpoint.format].read(body, endpoint);
      const reported = prompt && src.readAnswer(entry, prompt)?.usage?.input_tokens;
      if (reported && showsAll(prompt)) yield sampleOf(prompt, reported, source);
    }
  }
}

const predict = ({ fixed, amounts }, rates) =>
  Math.max(
    1,
    amounts.reduce((sum, amount, i) => sum + amount * rates[i], fixed),
  );

/** Least squares on the logarithm of the ratio, one rate at a time. Far outliers, such as hidden thinking, lose their weight. */
function fitRates(samples, template) {
  const prior = RATES.map((rate) => PRIORS[template][rate]);
  const rates = [...prior];
  // Text has the most riding on it in long prompts, and test recordings have few of those.
  const leeway = RATES.map((rate, i) => ({ text: 0.025, digit: 0.3, outputText: 0.1 })[rate] ?? 1 + prior[i] / 3);
  // One suite's requests are much alike, so a large suite counts for less than its size.
  const sizes = samples.map(({ source }) => samples.filter((other) => other.source === source).length);
  for (let round = 0; round < 200; round++) {
    const tolerance = Math.max(0.08, 0.9 ** round);
    RATES.forEach((_, i) => {
      let curvature = PRIOR_WEIGHT / leeway[i] ** 2;
      let slope = curvature * (rates[i] - prior[i]);
      for (const [n, sample] of samples.entries()) {
        const predicted = predict(sample, rates);
        const error = Math.log(predicted / sample.reported);
        const share = sample.amounts[i] / predicted;
        const weight = Math.min(1, 3 / Math.sqrt(sizes[n])) / (tolerance * (1 + (error / tolerance) ** 2));
        slope += weight * share * error;
        curvature += weight * share ** 2;
      }
      rates[i] = Math.max(0, rates[i] - slope / curvature);
    });
  }
  return rates.map((rate) => Number(rate < 10 ? rate.toFixed(2) : rate.toFixed(0)));
}

const distinct = new Map();
for (const source of process.argv.slice(2)) {
  for await (const sample of samplesIn(source))
    distinct.set(`${sample.template} ${sample.amounts} ${sample.reported}`, sample);
}
const samples = [...distinct.values()];
if (!samples.length) throw new Error('No recorded usage found. Name a folder of recordings for each source.');

const fitted = {};
for (const template of Object.keys(PRIORS)) {
  const own = samples.filter((sample) => sample.template === template);
  fitted[template] = fitRates(own, template);
  for (const source of new Set(own.map((sample) => sample.source))) {
    const rates = fitRates(
      own.filter((sample) => sample.source !== source),
      template,
    );
    for (const sample of own)
      if (sample.source === source) sample.error = Math.abs(predict(sample, rates) / sample.reported - 1);
  }
}

const percentAt = (share, errors) =>
  `${(100 * errors.toSorted((a, b) => a - b)[Math.floor(share * errors.length)]).toFixed(1)}%`;
for (const key of ['template', 'host']) {
  const rows = [...new Set(samples.map((sample) => sample[key]))].sort().map((name) => {
    const errors = samples.filter((sample) => sample[key] === name).map(({ error }) => error);
    return { [key]: name, requests: errors.length, median: percentAt(0.5, errors), p90: percentAt(0.9, errors) };
  });
  console.table(rows);
}

const rows = Object.entries(fitted).map(([template, rates]) => `  ${template}: [${rates.join(', ')}],\n`);
writeFileSync(
  'src/providers/tokens/fitted.ts',
  `// Written by scripts/fit-tokens.mjs, from ${samples.length} distinct requests in public test recordings.
import type { TokenRates } from './rates';
import type { TemplateName } from './templates';

export const COLUMNS: (keyof TokenRates)[] = [
${RATES.map((rate) => `  '${rate}',\n`).join('')}];

export const FITTED_RATES: Record<TemplateName, number[]> = {
${rows.join('')}};
`,
);
