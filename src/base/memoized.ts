/** Runs `compute` once for each object, and keeps the result for as long as that object lives. */
export function memoized<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => {
    const known = results.get(key);
    return known !== undefined ? known : (results.set(key, compute(key)).get(key) as Value);
  };
}

const MAX_REMEMBERED = 1000;

/** Remembers the results for the latest texts of up to `maxLength`. A cluster has few different images, quantities or patterns. */
export function memoizedByText<Value>(
  maxLength: number,
  compute: (text: string) => Value,
): (text: string) => Value {
  const results = new Map<string, Value>();
  return (text) => {
    if (text.length > maxLength) return compute(text);
    const known = results.get(text);
    if (known !== undefined || results.has(text)) return known as Value;
    if (results.size === MAX_REMEMBERED) results.clear();
    return results.set(text, compute(text)).get(text) as Value;
  };
}
