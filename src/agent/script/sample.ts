import {
  asArray,
  asNumber,
  asObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  objectOf,
  pointerKeys,
  textOf,
  valueAt,
} from '../../json/value';

/** A schema may refer to itself. */
const MOST_VALUES = 1000;
const MOST_DEPTH = 20;

export function typeIn({ type, properties }: JsonObject): string {
  // Gemini's own schemas spell types in capitals.
  return textOf([type].flat()[0] ?? (properties ? 'object' : 'string')).toLowerCase();
}

/** A small value of the right shape for a JSON Schema. Each free string is `text`, whatever its pattern or format. */
export function sampleOf(root: MaybeJson, text = 'example'): Json {
  let budget = MOST_VALUES;

  function sample(value: MaybeJson, depth: number): Json {
    if (budget-- <= 0 || depth > MOST_DEPTH) return null;
    const schema = asObject(value);
    const given = schema.const ?? schema.default ?? asArray(schema.enum ?? schema.examples)[0];
    if (given !== undefined) return given;
    const referred = schema.$ref && valueAt(root, ...pointerKeys(textOf(schema.$ref)));
    const other = referred ?? asArray(schema.anyOf ?? schema.oneOf ?? schema.allOf)[0];
    if (other && !schema.properties) return sample(other, depth + 1);
    switch (typeIn(schema)) {
      case 'object': {
        const keys = asArray(schema.required).map(textOf);
        return objectOf(keys.map((key) => [key, sample(valueAt(schema.properties, key), depth + 1)]));
      }
      case 'array': {
        const length = Math.min(asNumber(schema.minItems) ?? 0, budget);
        return Array.from({ length }, () => sample(schema.items, depth + 1));
      }
      case 'number':
      case 'integer':
        return schema.minimum ?? 1;
      case 'boolean':
        return false;
      case 'null':
        return null;
      default:
        return text;
    }
  }

  return sample(root, 0);
}
