// `spec.replicas.startsWith("a")` fails while its rule has no id yet. So the error is carried along in the place of
// the value, and thrown once `defineValidator` can name the rule.

const MISTAKE: unique symbol = Symbol.for("fieldgate.mistake");

/** A stand-in for a value that could not be built. Reading a member of it, or calling it, gives the stand-in again. */
function mistake(error: unknown): unknown {
  const raise = (): never => {
    throw error;
  };
  const absorbing: unknown = new Proxy(() => {}, {
    get: (_, name) => (name === MISTAKE ? raise : typeof name === "symbol" ? raise() : absorbing),
    apply: () => absorbing,
    ownKeys: raise,
  });
  return absorbing;
}

export function deferErrors<T>(build: () => T): T {
  try {
    return build();
  } catch (error) {
    return mistake(error) as T;
  }
}

export function throwIfMistake(value: unknown): void {
  (value as { [MISTAKE]?: () => never } | undefined)?.[MISTAKE]?.();
}
