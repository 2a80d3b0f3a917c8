import { expect, test } from "vitest";
import { testDatabase } from "../../../testing/database";
import { createView } from "../../../views/create";
import { type Graph, readGraph } from "./graph";

function arrows({ nodes, edges }: Graph) {
  const name = (oid) => nodes.find((node) => node.oid === oid)?.name.replace("public.", "");
  return edges.map(({ input, reader }) => `${name(input)} > ${name(reader)}`).sort();
}

test("the graph passes through plain views, and a neighbourhood leaves out siblings", async () => {
  const { db, run } = await testDatabase();
  await run(`CREATE TABLE orders (amount integer); CREATE VIEW plain AS TABLE orders`);
  await createView(db, { name: "totals", query: "SELECT sum(amount) AS total FROM plain" });
  await createView(db, { name: "unlogged", query: "TABLE orders", refresh: "complete" });
  await run("CREATE MATERIALIZED VIEW native AS TABLE totals");
  await createView(db, { name: '"Top"', query: "TABLE native" });
  const chain = ['native > "Top"', "orders > totals", "totals > native"];
  const whole = await readGraph(db, {});
  expect(arrows(whole)).toEqual([...chain, "orders > unlogged"].sort());
  expect(whole.nodes.find(({ kind }) => kind === "table")?.log).toMatchObject({ id: 1 });
  expect(arrows(await readGraph(db, { focus: "orders" }))).toEqual(arrows(whole));
  expect(arrows(await readGraph(db, { focus: "public.totals" }))).toEqual(chain);
  expect((await readGraph(db, { focus: "%" })).nodes).toEqual([]);
});

test("a large graph opens at its worst view, and says how many neighbours did not fit", async () => {
  const { db, run } = await testDatabase();
  await run("CREATE TABLE orders (amount integer)");
  for (let n = 0; n < 33; n++) await run(`CREATE MATERIALIZED VIEW native_${n} AS TABLE orders`);
  await createView(db, { name: "fine", query: "TABLE orders" });
  await createView(db, { name: "unfilled", query: "TABLE orders", withData: false });
  expect(arrows(await readGraph(db, {}))).toEqual(["orders > unfilled"]);
  const crowded = await readGraph(db, { focus: "orders" });
  expect([crowded.edges.length, crowded.leftOut]).toEqual([30, 5]);
});
