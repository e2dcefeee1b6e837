// A finding about several tools has them all in its subject, so that `diff` can tell one more from one fewer.
const SEPARATOR = ', ';

export function subjectOf(names: readonly string[]): string {
  return names.join(SEPARATOR);
}

export function namesIn(subject = ''): string[] {
  return subject.split(SEPARATOR);
}
