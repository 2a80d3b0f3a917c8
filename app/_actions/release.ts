"use server";

import { z } from "zod";
import { previewRelease, releaseConfirmed } from "@/server/logs/release/release";
import { typedName } from "../_parts/action-inputs";
import { operation } from "../_server/operation";

export const previewReleaseAction = operation("admin", z.object({ view: z.string() }), (db, { view }) =>
  previewRelease(db, view),
);

export const releaseAction = operation("admin", typedName, releaseConfirmed);
