import { expect, test } from "vitest";
import { HTTP_STATUS } from "../../auth/guard";
import { describeError } from "../../errors";
import { testDatabase } from "../../testing/database";
import { findRead, READS, runRead } from "./registry";
import { MEASURES, RANGES } from "./series";

test("a read of an id that is gone is empty or a 404, and never a server's error", async () => {
  const { db } = await testDatabase();
  const asked = { id: 99, measure: Object.keys(MEASURES)[0], range: Object.keys(RANGES)[0] };
  const statuses = {};
  for (const name of Object.keys(READS)) {
    const read = findRead(name);
    const { data } = read.input.safeParse(asked);
    if (!Object.hasOwn(data ?? {}, "id")) continue;
    await runRead(db, read, data).catch((error) => {
      statuses[name] = HTTP_STATUS[describeError(error).code];
    });
  }
  expect(statuses).toEqual({ log: 404, policy: 404, purge: 404, view: 404 });
});
