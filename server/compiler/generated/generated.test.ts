import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { Program } from "../emit/program";
import { QUERIES_PER_SEED, runScenario } from "./scenario";

// `npm run test:generated` tries more, and SEEDS=17 repeats one.
const [first, last = first] = (process.env.SEEDS ?? "1-12").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The limits that docs/supported-sql.md states. Any other reason is a fault in the compiler. */
const STATED_LIMITS = /^(a subquery in an outer join's ON clause refers to both sides)/;

const totals = { queries: 0, completeOnly: 0, changed: 0, ways: {} };
afterAll(() => console.info(totals));

test.each(seeds)("generated views equal their queries, seed %i", async (seed) => {
  const { faults, completeOnlyReasons, changedViews, ways } = await runScenario(seed);
  totals.queries += QUERIES_PER_SEED;
  totals.completeOnly += completeOnlyReasons.length;
  totals.changed += changedViews;
  for (const way of ways) totals.ways[way] = (totals.ways[way] ?? 0) + 1;
  expect(faults.join("\n\n")).toBe("");
  expect(completeOnlyReasons.filter((reason) => !STATED_LIMITS.test(reason))).toEqual([]);
  expect(ways.filter((way) => way.includes("query"))).toEqual([]);
});

test.each([
  ["a join counts twice the pairs in which both rows changed", "-l.w * r.w", "0", 1],
  ["a group keeps an extreme that has left", ") IS TRUE AS is_stale", ") AND false AS is_stale", 3],
  ["an outer join ignores a partner that came or went", "(copies - change) *", "copies *", 1],
])("the generator notices when %s", async (_, right, wrong, likelySeed) => {
  const compute = Program.prototype.compute;
  const broken = vi.spyOn(Program.prototype, "compute").mockImplementation(function (fields, query, options) {
    return compute.call(this, fields, query.replace(right, wrong), options);
  });
  onTestFinished(() => broken.mockRestore());
  const faults = [];
  for (let seed = likelySeed; seed <= 12 && faults.length === 0; seed++)
    faults.push(...(await runScenario(seed)).faults.filter((fault) => fault.includes("differs by")));
  expect(faults).not.toEqual([]);
});
