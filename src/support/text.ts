// Wording and name matching that messages in every layer share.
import { remembering } from './remember';

export function formatNumber(value: number): string {
  // `toLocaleString` would load ICU data, which takes longer than a small check.
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function listed(names: readonly string[], most = 5): string {
  const more = names.length - most;
  return more > 1 ? `${names.slice(0, most).join(', ')} and ${more} more` : names.join(', ');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

const literalsOf = remembering((glob) => {
  const [first = '', ...rest] = glob.split('*');
  return { first, middle: rest.slice(0, -1), last: rest.at(-1) ?? '' };
});

/** `*` stands for any run of characters. */
export function matchesGlob(text: string, glob: string): boolean {
  if (!glob.includes('*')) return text === glob;
  const { first, middle, last } = literalsOf(glob);
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const literal of middle) {
    at = text.indexOf(literal, at);
    if (at < 0) return false;
    at += literal.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replaced = (row[j] as number) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replaced, (row[j + 1] as number) + 1, (next[j] as number) + 1));
    }
    row = next;
  }
  return row[b.length] as number;
}

/** A sentence that offers the nearest known name, or else lists them. */
export function suggest(written: string, known: readonly string[]): string {
  const typed = written.toLowerCase().slice(0, 100);
  const [nearest] = known
    .map((name) => ({ name, distance: editDistance(typed, name.toLowerCase().slice(0, 100)) }))
    .sort((a, b) => a.distance - b.distance);
  if (!nearest) return 'There are none.';
  const close = nearest.distance <= Math.max(2, typed.length / 3);
  return close ? `Did you mean "${nearest.name}"?` : `Choose from: ${listed(known, 14)}.`;
}
