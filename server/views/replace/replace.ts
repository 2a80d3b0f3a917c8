import { readQuery } from "../../compiler/syntax/read-query";
import type { Database } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { sweepBuilds } from "../build/build";
import type { OnProgress } from "../build/progress";
import { type CreatedView, createView, type NewView } from "../create";
import { findView, parseName } from "../find";
import { requireSchedule } from "../schedule/schedule";
import { type ReplacedView, succeed } from "./succeed";

/** Gives a view a new query without a gap for its readers, or creates it if there is none of that name. */
export async function replaceView(
  db: Database,
  view: NewView,
  onProgress?: OnProgress,
): Promise<CreatedView | ReplacedView> {
  await sweepBuilds(db, (await parseName(db, view.name)).qualified);
  const old = await findView(db, view.name).catch((error: unknown) => {
    if (describeError(error).code !== "unknown_view") throw error;
  });
  if (!old) return createView(db, view, onProgress);
  if (view.withData === false) {
    throw new TidemarkError(
      "invalid_option",
      `${old.name} cannot be replaced by a view with no data.`,
      "Leave out --no-data, or drop it first.",
    );
  }
  await requireSchedule(db, view);
  return succeed(db, old, { changes: view, query: await readQuery(view.query) }, onProgress);
}
