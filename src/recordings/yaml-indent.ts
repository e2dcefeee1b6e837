// libyaml writes, and PyYAML reads, quoted text whose later lines are indented less than YAML 1.2 allows:
//     body: 'data: {}
//
//   '
// Space at the start of such a line is no part of the text, so adding some changes nothing.

/** A line's indentation with its dashes, then its key and tags if it has any. */
const LINE_START = /( *(?:- +)*)((?:'[^'\n]*'|"[^"\n]*"|[^\s'"#][^\n]*?):(?: +|(?=\r?\n)))?(?:[!&]\S* +)*/y;
const QUOTED = /'[^']*(?:''[^']*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy;
const INDENT = / */y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function indentQuoted(text: string): string {
  let result = '';
  let copied = 0;
  /** Lines indented more than this go on with an unquoted text, in which a quote is only a character. */
  let unquotedWithin = Number.POSITIVE_INFINITY;
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length) {
    const depth = matchAt(INDENT, text, at)?.[0].length ?? 0;
    if (depth > unquotedWithin || /[\r\n]/.test(text.charAt(at + depth))) continue;
    const [start = '', indent = '', key] = matchAt(LINE_START, text, at) ?? [];
    at += start.length;
    const quoted = matchAt(QUOTED, text, at)?.[0];
    const opensUnquoted = !quoted && /[^\r\n#]/.test(text.charAt(at));
    const parent = key ? indent.length : indent.length - 2;
    unquotedWithin = opensUnquoted ? parent : Number.POSITIVE_INFINITY;
    if (!quoted) continue;
    const tooShallow = new RegExp(`\\n {0,${indent.length}}(?=\\S)`, 'g');
    result += text.slice(copied, at) + quoted.replace(tooShallow, `\n${' '.repeat(indent.length + 1)}`);
    copied = at += quoted.length;
  }
  return result + text.slice(copied);
}
