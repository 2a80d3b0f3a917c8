import * as fc from "fast-check";
import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";

const xid = fc.integer({ min: 10, max: 20 });

/** Any well-formed position, whether or not a server could have been in it. */
const position = fc
  .record({ xmax: xid, running: fc.uniqueArray(xid), own: xid, seq: fc.integer({ min: 0, max: 3 }) })
  .map(({ xmax, running, own, seq }) => {
    const xip = running.filter((id) => id < xmax && id !== own).sort();
    return `ROW('10:${xmax}:${xip.join()}', '${own}', ${seq}, now())::tidemark.log_position`;
  });

const EVERY_ROW =
  "(SELECT x::text::xid8, s FROM generate_series(8, 22) x, generate_series(1, 4) s) AS r (xid, seq)";

test("the lowest position has consumed nothing that any of the others lacks", async () => {
  const { value } = await testDatabase();
  const property = fc.property(fc.array(position, { minLength: 1, maxLength: 4 }), async (positions) => {
    const lost = await value(`
      SELECT count(*) FROM tidemark.lowest_position(${positions.join()}) AS lowest,
        unnest(ARRAY[${positions.join()}]) AS p, ${EVERY_ROW}
      WHERE tidemark.is_pending(r.xid, r.seq, p) AND tidemark.is_pending(r.xid, r.seq, lowest) IS NOT TRUE`);
    expect(lost).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the id ranges find each row once, as pending or as consumed", async () => {
  const { value } = await testDatabase();
  const property = fc.property(position, async (p) => {
    const misfound = await value(`
      SELECT count(*) FROM ${EVERY_ROW}
      WHERE 1 <> (SELECT count(*) FROM tidemark.xid_ranges(${p}, tidemark.is_pending(r.xid, r.seq, ${p}))
                  WHERE r.xid >= low AND r.xid < high)`);
    expect(misfound).toBe(0);
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});
