import type { Database } from "../../database/connect";
import { alterView } from "../../views/alter";
import type { FoundView } from "../../views/find";
import { requireSchedule, type Schedule } from "../../views/schedule/schedule";
import { findNative } from "../find";
import { whileEnrolling } from "./enrol";

export async function scheduleNativeView(db: Database, name: string, schedule: Schedule): Promise<FoundView> {
  const view = await findNative(db, name);
  await requireSchedule(db, schedule);
  return whileEnrolling(db, view.name, () => alterView(db, view.name, schedule));
}
