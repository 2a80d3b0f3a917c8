"use server";

import { z } from "zod";
import { previewDefaultRetention } from "@/server/catalog/reads/retention";
import {
  parseRetention,
  previewRetention,
  setDefaultRetention,
  setRetention,
} from "@/server/views/retention";
import { operation } from "../_server/operation";

/** Without a view, the period is the system default. */
const edit = z.object({ view: z.string().optional(), period: z.string() });

export const previewRetentionAction = operation(edit, (db, { view, period }) =>
  view === undefined
    ? previewDefaultRetention(db, parseRetention(period))
    : previewRetention(db, view, parseRetention(period)),
);

export const setRetentionAction = operation(edit, (db, { view, period }) =>
  view === undefined
    ? setDefaultRetention(db, parseRetention(period))
    : setRetention(db, view, parseRetention(period)),
);
