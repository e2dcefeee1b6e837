import { asArray, asObject, isObject, type JsonObject, type MaybeJson, pointerSegment } from '../../json/value';

export interface Subschema {
  schema: JsonObject;
  pointer: string;
  /** How many objects' properties lie between it and the root. */
  depth: number;
}

/** The schema and every schema inside it. References are not followed. */
export function* subschemas(schema: MaybeJson, pointer: string, depth = 0): Generator<Subschema> {
  if (!isObject(schema)) return;
  yield { schema, pointer, depth };
  for (const keyword of ['properties', '$defs', 'definitions']) {
    for (const [name, child] of Object.entries(asObject(schema[keyword]))) {
      yield* subschemas(
        child,
        `${pointer}/${keyword}${pointerSegment(name)}`,
        keyword === 'properties' ? depth + 1 : 0,
      );
    }
  }
  for (const keyword of ['anyOf', 'allOf', 'oneOf', 'prefixItems']) {
    for (const [index, child] of asArray(schema[keyword]).entries())
      yield* subschemas(child, `${pointer}/${keyword}/${index}`, depth);
  }
  yield* subschemas(schema.items, `${pointer}/items`, depth);
}

export function optionalProperties(schema: JsonObject): string[] {
  const required = new Set(asArray(schema.required));
  return Object.keys(asObject(schema.properties)).filter((name) => !required.has(name));
}

export function isOpenObject(schema: JsonObject): boolean {
  return [schema.type].flat().includes('object') && schema.additionalProperties !== false;
}
