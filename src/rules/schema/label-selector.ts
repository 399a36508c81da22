import { z } from "zod";

type Texts = z.ZodArray<z.ZodString>;

/** The schema of a field that holds a label selector, for `selects`. */
export const labelSelector: z.ZodObject<{
  matchLabels: z.ZodRecord<z.ZodString, z.ZodString>;
  matchExpressions: z.ZodArray<z.ZodObject<{ key: z.ZodString; operator: z.ZodString; values: Texts }>>;
}> = z.object({
  matchLabels: z.record(z.string(), z.string()),
  matchExpressions: z.array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()) })),
});
