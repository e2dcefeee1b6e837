// JSON with comments and trailing commas, read so that any value can be traced to its line and column.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { InputError, type Place } from '../wire/input-error';
import { type Json, numberOf, objectOf } from '../wire/json';
import { LIMITS } from '../wire/limits';
import type { Path } from './scenario';

/** What stands under these keys reaches the wire, so its numbers keep their spelling. */
const VERBATIM_KEYS = new Set([
  'parameters',
  'input_schema',
  'inputSchema',
  'args',
  'result',
  'settings',
  'definitions',
]);

const SYNTAX_HINTS: Record<string, string> = {
  InvalidSymbol: 'unexpected text; keys and strings need straight double quotes',
  InvalidEscapeCharacter: 'a backslash in a string must be written as \\\\',
  UnexpectedEndOfString: 'the string does not end on its line; write a line break as \\n',
  InvalidCharacter: 'a tab or control character in a string must be escaped',
};

function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('The file is not UTF-8 text. Save it as UTF-8.', { file });
  }
}

export class JsonDocument {
  readonly value: Json;
  private readonly text: string;
  private readonly root: Node;
  private lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    bytes: Uint8Array,
  ) {
    this.text = decodeText(bytes, file);
    this.root = this.parse();
    this.value = this.build(this.root, false, 0);
  }

  /** The place of the value at `path`, or of its key; failing that, of the nearest value around it. */
  locate(path: Path): Place {
    let node = this.root;
    let offset = node.offset;
    for (const key of path) {
      const member = node.type === 'object' ? node.children?.find((it) => it.children?.[0]?.value === key) : undefined;
      const child = node.type === 'array' ? node.children?.[key as number] : member?.children?.[1];
      if (!child) break;
      node = child;
      offset = (member ?? child).offset;
    }
    return this.placeAt(offset);
  }

  private parse(): Node {
    if (!this.text.trim()) throw new InputError('The file is empty.', { file: this.file });
    if (this.text.includes('\0'))
      throw new InputError('The file is not UTF-8 text. Save it as UTF-8.', { file: this.file });
    const errors: ParseError[] = [];
    let root: Node | undefined;
    try {
      root = parseTree(this.text, errors, { allowTrailingComma: true });
    } catch {
      // The parser recurses, so only a stack overflow gets here.
      throw this.tooDeep(0);
    }
    const [first] = errors;
    if (root && !first) return root;
    const code = first ? printParseErrorCode(first.error) : 'ValueExpected';
    const hint = SYNTAX_HINTS[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw new InputError(`Not valid JSON: ${hint}.`, this.placeAt(first?.offset ?? 0));
  }

  private tooDeep(offset: number): InputError {
    return new InputError(`The JSON is nested more than ${LIMITS.nesting} levels deep.`, this.placeAt(offset));
  }

  private build(node: Node, verbatim: boolean, depth: number): Json {
    // Leaves room for the levels that a request adds around a schema.
    if (depth > LIMITS.nesting - 10) throw this.tooDeep(node.offset);
    const children = node.children ?? [];
    if (node.type === 'array') return children.map((child) => this.build(child, verbatim, depth + 1));
    if (node.type === 'number' && verbatim) return numberOf(this.text.slice(node.offset, node.offset + node.length));
    if (node.type !== 'object') return node.value;
    const members = new Map<string, Json>();
    for (const member of children) {
      const [{ value: key }, value] = member.children as [Node, Node];
      if (members.has(key)) throw new InputError(`The key "${key}" is written twice.`, this.placeAt(member.offset));
      members.set(key, this.build(value, verbatim || VERBATIM_KEYS.has(key), depth + 1));
    }
    return objectOf([...members]);
  }

  private placeAt(offset: number): Place {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const line = this.lineStarts.findLastIndex((start) => start <= offset);
    return { file: this.file, line: line + 1, column: offset - (this.lineStarts[line] as number) + 1 };
  }
}
