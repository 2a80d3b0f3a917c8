import { z } from "zod";
import { LOG_KINDS } from "../catalog/schema/views";
import { TidemarkError } from "../errors";
import type { CreateOptions, RefreshOptions } from "./tidemark";

// Migrations are often plain JavaScript, where a misspelt option would otherwise be ignored.

const method = z.enum(["fast", "force", "complete"]).optional();
const flag = z.boolean().optional();
const texts = z.array(z.string());

export const name = z.string();
export const names = z.union([name.transform((one) => [one]), texts]);
/** An empty URL, as from an unset variable, must not fall back on some other database. */
export const url = z.string().trim().min(1).optional();
export const installOptions = z.strictObject({ allowPublication: flag });
export const subject = z.union([z.strictObject({ view: name }), z.strictObject({ query: z.string() })]);
export const refreshOptions: z.ZodType<RefreshOptions> = z.strictObject({ method, nested: flag });

export const createOptions: z.ZodType<CreateOptions> = z.strictObject({
  name,
  query: z.string(),
  refresh: method,
  realTime: flag,
  targetLag: z.string().nullish(),
  cron: z.string().optional(),
  timeZone: z.string().optional(),
  log: z.enum(LOG_KINDS).optional(),
  indexes: texts.optional(),
  uniqueIndexes: texts.optional(),
  withData: flag,
  allowPublication: flag,
} satisfies Record<keyof CreateOptions, z.ZodType>);

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  throw new TidemarkError("invalid_input", z.prettifyError(error), "See docs/api.md in the package.");
}
