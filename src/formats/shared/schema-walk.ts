import { asArray, asObject, isObject, type JsonObject, type MaybeJson, pointerSegment } from '../../json/value';

export interface Subschema {
  schema: JsonObject;
  pointer: string;
  /** How many objects' properties lie between it and the root. */
  depth: number;
}

const SCHEMA_MAPS = new Set(['properties', '$defs', 'definitions']);
const SCHEMA_LISTS = new Set(['anyOf', 'any_of', 'allOf', 'oneOf', 'prefixItems']);

/** The schema and every schema inside it, outermost first. References are not followed. */
export function subschemas(root: MaybeJson, rootPointer: string): Subschema[] {
  const found: Subschema[] = [];
  const visit = (schema: MaybeJson, pointer: string, depth: number): void => {
    if (!isObject(schema)) return;
    found.push({ schema, pointer, depth });
    for (const keyword in schema) {
      const member = schema[keyword];
      if (typeof member !== 'object') continue;
      const at = `${pointer}/${keyword}`;
      if (keyword === 'items') visit(member, at, depth);
      else if (SCHEMA_LISTS.has(keyword))
        for (const [index, child] of asArray(member).entries()) visit(child, `${at}/${index}`, depth);
      else if (SCHEMA_MAPS.has(keyword) && isObject(member))
        for (const name in member)
          visit(member[name], at + pointerSegment(name), keyword === 'properties' ? depth + 1 : 0);
    }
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
