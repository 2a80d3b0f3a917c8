import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { createView } from "../create";
import { editRetention } from "./edit";

test.each([
  { view: "one", seen: null },
  { view: undefined, seen: 31 },
])(
  "of several edits made from the same period, one is saved and the rest are told of it: %o",
  async (edit) => {
    const { db } = await testDatabase();
    await createView(db, { name: "one", query: "SELECT 1 AS x" });
    const periods = [5, 6, 7, -1];
    const outcomes = await Promise.all(periods.map((days) => editRetention(db, { ...edit, days })));
    const saved = periods[outcomes.findIndex(({ isSaved }) => isSaved)] ?? null;
    expect(outcomes.filter(({ isSaved }) => !isSaved)).toEqual(
      Array(3).fill({ isSaved: false, current: saved }),
    );
    expect([...(await db.execute("SELECT retention_period FROM tidemark.views"))]).toEqual([
      { retention_period: saved },
    ]);
    expect(await editRetention(db, { ...edit, days: saved })).toEqual({ isSaved: true });
  },
);
