// What a scenario may hold beyond strict JSON, and what to say when it holds something else.

/** Loaded on demand, since it builds tables as it loads and strict JSON does not need it. */
const jsoncParser = (): typeof import('jsonc-parser') => require('jsonc-parser');

// jsonc-parser's token kinds, which it declares as a const enum.
const [CLOSE_BRACE, CLOSE_BRACKET, COMMA, LINE_COMMENT, BLOCK_COMMENT, LINE_BREAK, SPACE, END] = [
  2, 4, 5, 12, 13, 14, 15, 17,
];

/** Comments and trailing commas become spaces, so that every value keeps its offset. */
export function asStrictJson(bytes: Buffer): Buffer {
  const strict = Buffer.from(bytes);
  const scanner = jsoncParser().createScanner(bytes.toString('latin1'));
  let comma = -1;
  for (let token: number = scanner.scan(); token !== END; token = scanner.scan()) {
    const offset = scanner.getTokenOffset();
    if (token === LINE_COMMENT || token === BLOCK_COMMENT)
      strict.fill(' ', offset, Math.min(scanner.getPosition(), bytes.length));
    else if (token !== LINE_BREAK && token !== SPACE) {
      if (comma >= 0 && (token === CLOSE_BRACE || token === CLOSE_BRACKET)) strict.fill(' ', comma, comma + 1);
      comma = token === COMMA ? offset : -1;
    }
  }
  return strict;
}

const HINTS: Record<string, string> = {
  InvalidSymbol: 'unexpected text; keys and strings need straight double quotes',
  InvalidEscapeCharacter: 'a backslash in a string must be written as \\\\',
  UnexpectedEndOfString: 'the string does not end on its line; write a line break as \\n',
  InvalidCharacter: 'a tab or control character in a string must be escaped',
};

export interface SyntaxFault {
  hint: string;
  offset: number;
}

export function findSyntaxFault(bytes: Buffer): SyntaxFault | undefined {
  const { printParseErrorCode, visit } = jsoncParser();
  const text = bytes.toString('latin1');
  let fault: SyntaxFault | undefined;
  const onError = (error: number, offset: number): never => {
    const code = printParseErrorCode(error);
    const hint = text.startsWith('```', offset) ? 'remove the Markdown fence' : HINTS[code];
    fault = { hint: hint ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase(), offset };
    throw fault;
  };
  try {
    visit(text, { onError }, { allowTrailingComma: true });
  } catch {
    // The first fault ends the walk. So does nesting that overflows the stack, which the caller has a message for.
  }
  return fault;
}
