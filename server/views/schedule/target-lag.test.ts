import { expect, test } from "vitest";
import { shop } from "../../testing/shop";
import { alterView } from "../alter";

test("a target lag is read as people write durations", async () => {
  const { db, value } = await shop();
  const seconds = {
    "30s": 30,
    "5 min": 300,
    "5m": 300,
    "1h": 3600,
    "1H30M": 5400,
    " 2 days ": 172800,
    "1.5h": 5400,
    PT2M: 120,
    "00:05:00": 300,
  };
  for (const [targetLag, expected] of Object.entries(seconds)) {
    await alterView(db, "sales", { targetLag });
    expect(await value("SELECT extract(epoch FROM target_lag)::int FROM tidemark.mviews"), targetLag).toBe(
      expected,
    );
  }
  for (const targetLag of ["", "soon", "-5 min", "500ms"]) {
    await expect(alterView(db, "sales", { targetLag }), targetLag).rejects.toMatchObject({
      code: "invalid_target_lag",
    });
  }
  await expect(alterView(db, "sales", { targetLag: "1,5h" })).rejects.toThrow("a comma inside a number");
});
