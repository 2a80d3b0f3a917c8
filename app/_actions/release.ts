"use server";

import { z } from "zod";
import { previewRelease, releaseConfirmed } from "@/server/logs/release/release";
import { operation } from "../_server/operation";

export const previewReleaseAction = operation("admin", z.object({ view: z.string() }), (db, { view }) =>
  previewRelease(db, view),
);

export const releaseAction = operation(
  "admin",
  z.object({ viewId: z.int32(), typedName: z.string() }),
  releaseConfirmed,
);
