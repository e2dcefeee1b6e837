import { asArray, asObject, isObject, type JsonObject, type MaybeJson, pointerSegment } from '../../json/value';

export interface Subschema {
  schema: JsonObject;
  pointer: string;
  /** How many objects' properties lie between it and the root. */
  depth: number;
}

const SCHEMA_MAPS = ['properties', '$defs', 'definitions'];
const SCHEMA_LISTS = ['anyOf', 'any_of', 'allOf', 'oneOf', 'prefixItems'];

/** The schema and every schema inside it, outermost first. References are not followed. */
export function subschemas(root: MaybeJson, rootPointer: string): Subschema[] {
  const found: Subschema[] = [];
  const visit = (schema: MaybeJson, pointer: string, depth: number): void => {
    if (!isObject(schema)) return;
    found.push({ schema, pointer, depth });
    for (const keyword of SCHEMA_MAPS) {
      if (!schema[keyword]) continue;
      for (const [name, child] of Object.entries(asObject(schema[keyword])))
        visit(child, `${pointer}/${keyword}${pointerSegment(name)}`, keyword === 'properties' ? depth + 1 : 0);
    }
    for (const keyword of SCHEMA_LISTS) {
      if (!schema[keyword]) continue;
      for (const [index, child] of asArray(schema[keyword]).entries())
        visit(child, `${pointer}/${keyword}/${index}`, depth);
    }
    visit(schema.items, `${pointer}/items`, depth);
  };
  visit(root, rootPointer, 0);
  return found;
}

export function optionalProperties(schema: JsonObject): string[] {
  const required = new Set(asArray(schema.required));
  return Object.keys(asObject(schema.properties)).filter((name) => !required.has(name));
}

export function allowsType({ type }: JsonObject, name: string): boolean {
  return Array.isArray(type) ? type.includes(name) : type === name;
}

export function isOpenObject(schema: JsonObject): boolean {
  return allowsType(schema, 'object') && schema.additionalProperties !== false;
}
