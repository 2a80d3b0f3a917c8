"use server";

import { z } from "zod";
import { previewDefaultRetention } from "@/server/catalog/reads/retention";
import { editBulkRetention, previewBulkRetention } from "@/server/views/retention/bulk";
import { editRetention } from "@/server/views/retention/edit";
import { parseRetention, previewRetention } from "@/server/views/retention/period";
import { operation } from "../_server/operation";

/** Without a view, the period is the system default. */
const edit = z.object({ view: z.string().optional(), period: z.string() });

export const previewRetentionAction = operation("operator", edit, (db, { view, period }) =>
  view === undefined
    ? previewDefaultRetention(db, parseRetention(period))
    : previewRetention(db, view, parseRetention(period)),
);

export const setRetentionAction = operation(
  "operator",
  edit.extend({ seen: z.int32().nullable() }),
  (db, { view, period, seen }) => editRetention(db, { view, seen, days: parseRetention(period) }),
);

const selection = z.union([z.object({ ids: z.array(z.int32()) }), z.object({ search: z.string() })]);

export const previewBulkRetentionAction = operation(
  "operator",
  z.object({ selection, period: z.string() }),
  (db, input) => previewBulkRetention(db, input.selection, parseRetention(input.period)),
);

export const setBulkRetentionAction = operation(
  "operator",
  z.object({ views: z.array(z.object({ id: z.int32(), seen: z.int32().nullable() })), period: z.string() }),
  (db, { views, period }) => editBulkRetention(db, views, parseRetention(period)),
);
