/** A fault at an offset of a manifest's text. */
export class ManifestError extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}
