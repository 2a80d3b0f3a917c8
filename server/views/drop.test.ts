import { expect, test } from "vitest";
import { adoptView } from "../native/adopt/adopt";
import { withTotals } from "../native/testing/estate";
import { createView } from "./create";
import { dropView } from "./drop";

test("a refused drop names the user's objects, and none of Tidemark's own", async () => {
  const { db, run } = await withTotals();
  await createView(db, { name: "last", query: "SELECT id FROM orders" });
  await createView(db, { name: "top", query: "SELECT count(*) FROM last" });
  await createView(db, { name: "live", query: "SELECT id FROM last", realTime: true });
  await run(`CREATE VIEW plain AS TABLE last; CREATE MATERIALIZED VIEW copy AS TABLE last; CREATE TABLE kept (one last);
    CREATE FUNCTION latest() RETURNS int BEGIN ATOMIC SELECT max(id) FROM last; END`);
  await adoptView(db, "copy");
  await expect(dropView(db, "last")).rejects.toMatchObject({
    code: "view_has_dependents",
    message:
      "public.last cannot be dropped, as it is used by Tidemark view public.copy, Tidemark view public.live, " +
      "Tidemark view public.top, column one of table kept, function latest(), view plain.",
  });

  const { maintainedView } = await adoptView(db, "totals");
  await expect(dropView(db, maintainedView)).rejects.toThrow("used by Tidemark view public.totals.");
  await run(`CREATE VIEW over_copy AS TABLE totals; CREATE VIEW over_live AS TABLE ${maintainedView}`);
  await expect(dropView(db, "totals")).rejects.toThrow("used by view over_copy, view over_live.");
});
