// OPENAI_LOG=debug and ANTHROPIC_LOG=debug print a request as a Python dict, and so does `logger.info(kwargs)`.

const STRING = String.raw`b?'[^'\\]*(?:\\.[^'\\]*)*'|b?"[^"\\]*(?:\\.[^"\\]*)*"`;
/** Such as `Timeout(connect=5.0)` or `<openai.Omit object at 0x7f>`. */
const OBJECT = String.raw`[A-Za-z_][\w.]*(?:\([^()]*\))?|<[^<>]*>`;
const NUMBER = String.raw`\d[\d.]*(?:e[-+]?\d+)?`;
const TOKENS = new RegExp(`(${STRING})|(${OBJECT})|${NUMBER}|[()]`, 'gs');

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const SPELLINGS: Record<string, string> = {
  True: 'true',
  true: 'true',
  false: 'false',
  False: 'false',
  '(': '[',
  ')': ']',
};

function stringOf(literal: string): string {
  const isBytes = literal.startsWith('b');
  const text = literal
    .slice(isBytes ? 2 : 1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
  return isBytes ? Buffer.from(text, 'latin1').toString() : text;
}

const OPENING_STRING = new RegExp(`^(?:${STRING})`, 's');

/** The content of the `b'…'` that the text opens with. Nothing if it is cut off. */
export function bytesLiteral(text: string): Buffer | undefined {
  const literal = OPENING_STRING.exec(text)?.[0];
  return literal ? Buffer.from(stringOf(literal)) : undefined;
}

const VARIABLE = String.raw`['"](?:content|text|messages|model)['"]:\s*(?!(?:None|null|[Tt]rue|[Ff]alse|nan|inf|NOT_GIVEN)\b|b['"])[A-Za-z_][\w.]*(?![\w.(])`;
const MAY_HAVE_VARIABLE = new RegExp(VARIABLE);
const VARIABLES = new RegExp(`(${VARIABLE})|${STRING}`, 'gs');

/** Source code, as a traceback or a test runner quotes it, has a variable in the dict or list that opens the text. */
export function isSourceCode(text: string): boolean {
  if (!MAY_HAVE_VARIABLE.test(text)) return false;
  for (const [, variable] of text.slice(0, endOfLiteral(text, 0)).matchAll(VARIABLES)) if (variable) return true;
  return false;
}

/** Most strings are JSON already but for their quotes. */
const IS_PLAIN = /^'[ !#-[\]-\uffff]*$/;

/** `None`, and any object that JSON has no form for, becomes `null`. */
export function pythonToJson(text: string): string {
  return text.replace(TOKENS, (token, string?: string, object?: string) => {
    if (string) return IS_PLAIN.test(string) ? `"${string.slice(1, -1)}"` : JSON.stringify(stringOf(string));
    if (Object.hasOwn(SPELLINGS, token)) return SPELLINGS[token] as string;
    return object ? 'null' : token;
  });
}

const BRACKETS = new RegExp(`${STRING}|([[{(])|([\\]})])`, 'gs');

/** The end of the string or bracketed value at `start`. */
function endOfLiteral(text: string, start: number): number {
  let depth = 0;
  BRACKETS.lastIndex = start;
  for (let token = BRACKETS.exec(text); token; token = BRACKETS.exec(text)) {
    depth += token[1] ? 1 : token[2] ? -1 : 0;
    if (!depth) return BRACKETS.lastIndex;
  }
  return text.length;
}

/** `key=value` pairs, as structlog's console and key-value renderers print them. */
export function pairsToJson(text: string): string {
  const pair = /\b(\w+)=([^\s[{'"]*)/g;
  // The event's name stands before the pairs, and marks this as a logger's record.
  const members = ['"event":""'];
  for (let found = pair.exec(text); found; found = pair.exec(text)) {
    const [, key, word = ''] = found;
    const start = pair.lastIndex;
    const isLiteral = !word && /\S/.test(text.charAt(start));
    if (isLiteral) pair.lastIndex = endOfLiteral(text, start);
    const isPlain = /^(\d+(\.\d+)?|True|False|None)$/.test(word);
    const value = isLiteral || isPlain ? pythonToJson(word || text.slice(start, pair.lastIndex)) : JSON.stringify(word);
    members.push(`"${key}":${value}`);
  }
  return `{${members.join(',')}}`;
}
