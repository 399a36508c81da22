// What instrumented code tells the thread that runs it, and what that thread reports.

/** The global that instrumented code calls. */
export const HOOK = "__fieldgateHabits";

/** A field, a condition or a rule that arrived at a site. */
export interface Sighting {
  readonly site: number;
  /** A `presence` is the condition `present` or `isSet`. A `container` is an object, a list or a map. */
  readonly what: "condition" | "presence" | "value" | "container" | "rule";
  /** It was made on the spot, of a field or by one of our functions. So nothing else can ever arrive there. */
  readonly isDirect: boolean;
}
