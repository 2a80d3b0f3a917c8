"use server";

import { z } from "zod";
import { LOG_KINDS } from "@/server/catalog/schema/views";
import { alterView } from "@/server/views/alter";
import { createView } from "@/server/views/create";
import { dropViewById, previewDrop } from "@/server/views/drop";
import { explainQuery, explainView } from "@/server/views/explain";
import { findDependents } from "@/server/views/nested/dependents";
import { refreshView, refreshViews } from "@/server/views/refresh";
import { rebindView } from "@/server/views/replace/rebind";
import { replaceView } from "@/server/views/replace/replace";
import { requireTypedName } from "@/server/views/typed-name";
import { verifyView } from "@/server/views/verify";
import { named, schedule, typedName } from "../_parts/action-inputs";
import { operation } from "../_server/operation";

const method = z.enum(["fast", "force", "complete"]);

export const refreshAction = operation(
  "operator",
  z.object({ view: z.string(), method: z.literal("complete").optional() }),
  (db, { view, method }) => refreshView(db, view, { method }),
);

export const explainViewAction = operation("viewer", named, (db, { view }) => explainView(db, view));

export const explainQueryAction = operation("admin", z.object({ query: z.string() }), (db, { query }) =>
  explainQuery(db, query),
);

export const createViewAction = operation(
  "admin",
  z.object({
    name: z.string(),
    query: z.string(),
    refresh: method,
    log: z.enum(LOG_KINDS).optional(),
    ...schedule,
    realTime: z.boolean().optional(),
    indexes: z.array(z.string()).optional(),
    uniqueIndexes: z.array(z.string()).optional(),
    allowPublication: z.boolean(),
  }),
  createView,
);

export const verifyAction = operation("operator", named, (db, { view }) => verifyView(db, view));

export const previewDropAction = operation("admin", named, (db, { view }) => previewDrop(db, view));

export const dropAction = operation("admin", typedName, async (db, typed) => {
  await requireTypedName(db, typed, "dropped");
  return dropViewById(db, typed.viewId);
});

export const refreshNestedAction = operation("operator", named, (db, { view }) =>
  refreshViews(db, [view], { nested: true }),
);

export const refreshDependentsAction = operation(
  "operator",
  z.object({ table: z.string() }),
  async (db, { table }) => refreshViews(db, await findDependents(db, table)),
);

/** These change what a view holds and what its readers run, hence the role. */
export const alterViewAction = operation(
  "admin",
  named.extend({ refresh: z.string().pipe(method).optional(), realTime: z.boolean().optional() }),
  (db, { view, ...changes }) => alterView(db, view, changes),
);

/** A replacement gives a view a new id, so one made over somebody else's newer one is refused. */
export const replaceViewAction = operation(
  "admin",
  typedName.extend({ query: z.string(), allowPublication: z.boolean() }),
  async (db, { query, allowPublication, ...seen }) => {
    await requireTypedName(db, seen, "replaced");
    return replaceView(db, { name: seen.typedName, query, allowPublication });
  },
);

export const rebindAction = operation(
  "admin",
  named.extend({ allowPublication: z.boolean() }),
  (db, { view, ...consent }) => rebindView(db, view, consent),
);
