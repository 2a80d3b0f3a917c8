"use server";

import { z } from "zod";
import { previewDefaultRetention } from "@/server/catalog/reads/retention";
import { parseRetention, previewRetention } from "@/server/views/retention";
import { editRetention } from "@/server/views/retention-edit";
import { operation } from "../_server/operation";

/** Without a view, the period is the system default. */
const edit = z.object({ view: z.string().optional(), period: z.string() });

export const previewRetentionAction = operation(edit, (db, { view, period }) =>
  view === undefined
    ? previewDefaultRetention(db, parseRetention(period))
    : previewRetention(db, view, parseRetention(period)),
);

export const setRetentionAction = operation(
  edit.extend({ seen: z.int32().nullable() }),
  (db, { view, period, seen }) => editRetention(db, { view, seen, days: parseRetention(period) }),
);
