import type { Database } from "../../database/connect";
import { alterView } from "../../views/alter";
import type { FoundView } from "../../views/find";
import { requireSchedule, type Schedule } from "../../views/schedule/schedule";
import { findNative } from "../find";
import { enrolIfNative } from "./enrol";

export async function scheduleNativeView(db: Database, name: string, schedule: Schedule): Promise<FoundView> {
  const view = await findNative(db, name);
  await requireSchedule(db, schedule);
  await enrolIfNative(db, view.name);
  return alterView(db, view.name, schedule);
}
