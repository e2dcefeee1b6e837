/** For a pure function of something like a model name or a URL, of which a log has few and repeats them on every line. */
export function remembering<T, Key = string>(compute: (key: Key) => T, most = 256): (key: Key) => T {
  const results = new Map<Key, T>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as T;
    if (results.size >= most) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
