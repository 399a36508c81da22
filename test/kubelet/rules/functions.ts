import { defineValidator, fieldError, rule, z } from "fieldgate";

const MEBIBYTE = 2 ** 20;

/** Node's heap limit covers the first, and only the container's limit covers the second. */
const ALLOCATE = {
  arrays: () => new Array(MEBIBYTE).fill(0.5),
  buffers: () => Buffer.alloc(8 * MEBIBYTE, 1),
};

export const functions = defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Thing",
  resource: "things",
  scope: "Namespaced",
  schema: z.object({ spec: z.object({ size: z.int(), hoard: z.string() }) }),
  rules: ({ spec }) => ({
    "size-even": rule({
      description: "spec.size must be even.",
      reads: { size: spec.size },
      check: ({ size = 0 }, { at }) =>
        size % 2 === 0 ? undefined : fieldError.invalid(at.size, size, "must be even"),
    }),
    hoarder: rule({
      description: "Allocates without end when spec.hoard is set.",
      reads: { hoard: spec.hoard },
      check: ({ hoard }) => {
        const kept = [];
        while (hoard) kept.push(ALLOCATE[hoard]());
        return undefined;
      },
    }),
  }),
});
