import { z } from "zod";

export const named = z.object({ view: z.string() });

export const schedule = {
  targetLag: z.string().nullish(),
  cron: z.string().nullish(),
  timeZone: z.string().optional(),
};

export const typedName = z.object({ viewId: z.int32(), typedName: z.string() });
