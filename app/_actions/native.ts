"use server";

import { z } from "zod";
import { adoptView } from "@/server/native/adopt/adopt";
import { previewAdoption } from "@/server/native/adopt/plan";
import { ejectView, previewEjection } from "@/server/native/eject";
import { scheduleNativeView } from "@/server/native/schedule/schedule";
import { requireTypedName } from "@/server/views/typed-name";
import { named, schedule, typedName } from "../_parts/action-inputs";
import { operation } from "../_server/operation";

const adoption = named.extend({ replace: z.boolean(), allowPublication: z.boolean() });

export const previewAdoptionAction = operation("admin", adoption, (db, { view, ...options }) =>
  previewAdoption(db, view, options),
);

export const adoptAction = operation("admin", adoption, (db, { view, ...options }) =>
  adoptView(db, view, options),
);

export const scheduleNativeAction = operation(
  "operator",
  named.extend(schedule),
  (db, { view, ...changes }) => scheduleNativeView(db, view, changes),
);

export const previewEjectionAction = operation("admin", named, (db, { view }) => previewEjection(db, view));

export const ejectAction = operation("admin", typedName, async (db, typed) => {
  await requireTypedName(db, typed, "ejected");
  return ejectView(db, typed.typedName.trim());
});
