/** The names of the conditions in a registration or a policy. `own` and `globs` are the validator's, and the others hold back only what was meant to pass. */
export const MATCH_CONDITIONS = {
  users: "user-is-not-exempt",
  groups: "group-is-not-exempt",
  own: "rules-apply",
  globs: "namespace-matches",
  everyKind: "cluster-does-not-depend-on-it",
  guarded: "guarded-field-changes",
} as const;
