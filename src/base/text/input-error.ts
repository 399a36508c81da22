/** A fault in what a user gave: reported as one line, with no stack trace. */
export class InputError extends Error {}
