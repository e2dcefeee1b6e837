// A scenario and the bases that it `extends`, as one value. A place in that value leads back to the file that holds it:
// if the base has two steps, `steps[2]` is the first step of the file that extends it.
import { normalize } from 'node:path';
import { asArray, valueAt } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { LIMITS } from '../support/limits';
import { formatNumber } from '../support/text';
import type { JsonDocument } from './document';
import type { LinkedFiles } from './linked-files';
import type { Path } from './scenario';
import { type ScenarioFile, scenarioSchema } from './schema';
import { shapeError } from './shape-errors';

let schema: ReturnType<typeof scenarioSchema> | undefined;

/** A command is a list only in form: half of one is of no use. */
function isJoined(key: string | number, value: unknown): value is unknown[] {
  return Array.isArray(value) && key !== 'command';
}

/** Comes before validation, which would look at every step first. */
function checkStepCount(documents: JsonDocument[]): void {
  const count = documents.reduce((sum, { value }) => sum + asArray(valueAt(value, 'steps')).length, 0);
  if (count <= LIMITS.steps) return;
  const reason = `There are ${formatNumber(count)} steps, and the limit is ${formatNumber(LIMITS.steps)}.`;
  throw new InputError(reason, documents[0]?.locate(['steps']));
}

/** `layers` has the deepest base first, and that one is not yet checked. */
function withBases(layers: JsonDocument[], files: LinkedFiles): JsonDocument[] {
  const document = layers[0] as JsonDocument;
  checkStepCount(layers);
  schema ??= scenarioSchema();
  const issues = schema.safeParse(document.value).error?.issues;
  if (issues) throw shapeError(issues, document);
  const written = (document.value as ScenarioFile).extends;
  if (written === undefined) return layers;
  const place = document.locate(['extends']);
  const base = files.json(written, place);
  if (layers.some(({ file }) => normalize(file) === base.file)) {
    const chain = [...layers.toReversed(), base].map(({ file }) => file).join(' extends ');
    throw new InputError(`A scenario cannot extend itself: ${chain}.`, place);
  }
  if (layers.length > LIMITS.bases)
    throw new InputError(`There are more than ${LIMITS.bases} bases. Does a link make one extend itself?`, place);
  return withBases([base, ...layers], files);
}

function locateIn(layers: JsonDocument[], path: Path): Place {
  const [key = '', index, ...rest] = path;
  const holders = layers.filter(({ value }) => valueAt(value, key) !== undefined);
  let before = 0;
  for (const holder of holders) {
    const list = valueAt(holder.value, key);
    if (typeof index !== 'number' || !isJoined(key, list)) break;
    if (index < before + list.length) return holder.locate([key, index - before, ...rest]);
    before += list.length;
  }
  return (holders.at(-1) ?? (layers.at(-1) as JsonDocument)).locate(path);
}

/** Lists are joined, the base's first. Other keys are replaced. */
export function readLayers(
  document: JsonDocument,
  files: LinkedFiles,
): { file: ScenarioFile; locate(path: Path): Place } {
  const layers = withBases([document], files);
  const file: Record<string, unknown> = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer.value as ScenarioFile)))
    file[key] = isJoined(key, value) ? [...((file[key] as unknown[] | undefined) ?? []), ...value] : value;
  return { file, locate: (path) => locateIn(layers, path) };
}
