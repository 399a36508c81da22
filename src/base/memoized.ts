/** Runs `compute` once for each object, and keeps the result for as long as that object lives. */
export function memoized<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => {
    const known = results.get(key);
    return known !== undefined ? known : (results.set(key, compute(key)).get(key) as Value);
  };
}
