/** A Kubernetes release, by its minor number: 34 stands for 1.34. */
export type Minor = number;

/** The release from which the built-in schemas were taken, and that `check` assumes by default. */
export const KNOWN_MINOR: Minor = 34;
