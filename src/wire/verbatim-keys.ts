// The keys, in any format, whose values are the user's own JSON. A provider renders these as they are written, so
// key order counts inside them, and a key there means nothing to us: `headers` may be a property of a schema.

/** Keys that hold a JSON Schema. Gemini takes each of its keys in snake_case too. */
export const SCHEMA_KEYS: ReadonlySet<string> = new Set([
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
  'input_schema',
  'inputSchema',
  'output_schema',
  'outputSchema',
  'response',
  'responseSchema',
  'response_schema',
  'responseJsonSchema',
  'response_json_schema',
  'schema',
  'guided_json',
]);

/** Keys that hold what a tool was given or returned. Gemini's `response` is both this and a schema. */
const TOOL_DATA_KEYS = ['input', 'input_examples', 'args', 'arguments', 'json'];

export const VERBATIM_KEYS: ReadonlySet<string> = new Set([...SCHEMA_KEYS, ...TOOL_DATA_KEYS]);
