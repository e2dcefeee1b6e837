import { eachElement, eachMember, endOfValue, OPEN_ARRAY, OPEN_OBJECT, skipSpace } from './spans';

/** Indents JSON and changes nothing else: every key, string and number stays as it is spelled. */
export function indentJson(bytes: Buffer): string {
  const out: string[] = [];

  function write(start: number, margin: string): number {
    const first = bytes[start];
    if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) {
      const end = endOfValue(bytes, start);
      out.push(bytes.toString('utf8', start, end));
      return end;
    }
    let count = 0;
    const child = (at: number, label = ''): number => {
      out.push(`${count++ ? ',' : ''}\n${margin}  ${label}`);
      return write(at, `${margin}  `);
    };
    out.push(first === OPEN_ARRAY ? '[' : '{');
    const end =
      first === OPEN_ARRAY
        ? eachElement(bytes, start, child)
        : eachMember(bytes, start, (_, at, keyStart) =>
            child(at, `${bytes.toString('utf8', keyStart, endOfValue(bytes, keyStart))}: `),
          );
    out.push(`${count ? `\n${margin}` : ''}${first === OPEN_ARRAY ? ']' : '}'}`);
    return end;
  }

  write(skipSpace(bytes, 0), '');
  return out.join('');
}
