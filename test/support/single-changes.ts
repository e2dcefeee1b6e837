// Every single change that can be made to a JSON value: to a leaf, a key, an element, or an order.

export interface Change {
  /** Such as `edit /messages/1/content`. */
  label: string;
  value: unknown;
}

const OTHER_ROLES = { system: 'developer', developer: 'system', user: 'developer', assistant: 'user', model: 'user' };

function edited(value, key) {
  if (key === 'role' && value in OTHER_ROLES) return OTHER_ROLES[value];
  return typeof value === 'string' ? `${value}2` : typeof value === 'number' ? value + 1 : !value;
}

export function singleChanges(value, path = ''): Change[] {
  if (typeof value !== 'object' || value === null)
    return [{ label: `edit ${path}`, value: edited(value, path.split('/').at(-1)) }];
  const entries = Object.entries(value);
  const rebuilt = (members) => (Array.isArray(value) ? members.map(([, it]) => it) : Object.fromEntries(members));
  const changes = entries.flatMap(([key, member], index): Change[] => {
    const at = `${path}/${key}`;
    const change = (label, count, ...members) => ({
      label,
      value: rebuilt(entries.toSpliced(index, count, ...members)),
    });
    const next = entries[index + 1];
    return [
      ...singleChanges(member, at).map((inner) => change(inner.label, 1, [key, inner.value])),
      change(`drop ${at}`, 1),
      ...(next ? [change(`${Array.isArray(value) ? 'swap' : 'reorder'} ${at}`, 2, next, [key, member])] : []),
      ...(Array.isArray(value) ? [change(`repeat ${at}`, 0, [key, member])] : []),
    ];
  });
  return changes;
}
