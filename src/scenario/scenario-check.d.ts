// scripts/schemas.mjs compiles the JSON Schema into this module, which accepts a valid file several times sooner.
declare module '#scenario-check' {
  export default function fitsSchema(value: unknown): boolean;
}
