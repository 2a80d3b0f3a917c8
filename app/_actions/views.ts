"use server";

import { z } from "zod";
import { LOG_KINDS } from "@/server/catalog/schema/views";
import { createView } from "@/server/views/create";
import { dropViewById, previewDrop } from "@/server/views/drop";
import { explainQuery, explainView } from "@/server/views/explain";
import { refreshView } from "@/server/views/refresh";
import { requireTypedName } from "@/server/views/typed-name";
import { verifyView } from "@/server/views/verify";
import { operation } from "../_server/operation";

export const refreshAction = operation(
  "operator",
  z.object({ view: z.string(), method: z.literal("complete").optional() }),
  (db, { view, method }) => refreshView(db, view, { method }),
);

export const explainViewAction = operation("viewer", z.object({ view: z.string() }), (db, { view }) =>
  explainView(db, view),
);

export const explainQueryAction = operation("admin", z.object({ query: z.string() }), (db, { query }) =>
  explainQuery(db, query),
);

export const createViewAction = operation(
  "admin",
  z.object({
    name: z.string(),
    query: z.string(),
    refresh: z.enum(["fast", "force", "complete"]),
    log: z.enum(LOG_KINDS).optional(),
    targetLag: z.string().nullish(),
    allowPublication: z.boolean(),
  }),
  createView,
);

export const verifyAction = operation("operator", z.object({ view: z.string() }), (db, { view }) =>
  verifyView(db, view),
);

export const previewDropAction = operation("admin", z.object({ view: z.string() }), (db, { view }) =>
  previewDrop(db, view),
);

export const dropAction = operation(
  "admin",
  z.object({ viewId: z.int32(), typedName: z.string() }),
  async (db, typed) => {
    await requireTypedName(db, typed, "dropped");
    return dropViewById(db, typed.viewId);
  },
);
