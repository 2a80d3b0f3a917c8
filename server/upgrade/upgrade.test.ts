import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { catalogStatus } from "../catalog/status";
import { scratchFolder } from "../cli/testing/cli";
import { runRoundsOnce } from "../maintenance/rounds/run-once";
import { realTimeShop } from "../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, shop } from "../testing/shop";
import { refreshAndCompare } from "../testing/views";
import { createView } from "../views/create";
import { refreshView } from "../views/refresh";
import { upgrade } from "./upgrade";

/** A copy of this build with some files edited. Returns its upgrade(). */
async function laterBuild(edits: Record<string, (text: string) => string>) {
  const root = scratchFolder();
  for (const entry of ["server", "drizzle"]) {
    cpSync(entry, path.join(root, entry), { recursive: true });
  }
  symlinkSync(path.resolve("node_modules"), path.join(root, "node_modules"));
  for (const [file, edit] of Object.entries(edits)) {
    const text = readFileSync(path.join(root, file), { encoding: "utf8", flag: "a+" });
    expect(edit(text), file).not.toBe(text);
    writeFileSync(path.join(root, file), edit(text));
  }
  const outfile = path.join(root, "upgrade.mjs");
  await build({
    entryPoints: [path.join(root, "server/upgrade/upgrade.ts")],
    define: { "process.env.TIDEMARK_ROOT": JSON.stringify(root) },
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  return (await import(outfile)).upgrade;
}

const LATER_MIGRATION = {
  "drizzle/9999_later.sql": () => `
    ALTER TABLE tidemark.mviews ADD COLUMN label text NOT NULL DEFAULT 'none';
    ALTER TABLE tidemark.mview_states ADD COLUMN streak integer;
    ALTER TABLE tidemark.refresh_stats ADD COLUMN weight float8 DEFAULT random();
    CREATE TABLE tidemark.secrets (id integer PRIMARY KEY);`,
  "drizzle/meta/_journal.json": (text) => {
    const journal = JSON.parse(text);
    journal.entries.push({ ...journal.entries.at(-1), idx: journal.entries.length, tag: "9999_later" });
    return JSON.stringify(journal);
  },
  "server/logs/capture/write-capture.sql": (text) => text.replace("END$body$", "-- later\n$&"),
};

test("a later build migrates under load, keeps views, history and grants, and makes this one wait", async () => {
  const install = await laterBuild(LATER_MIGRATION);
  const { db, run, value, session, createRole, check, read } = await realTimeShop();
  const monitor = await createRole();
  await run(`GRANT USAGE ON SCHEMA tidemark TO ${monitor}; GRANT SELECT ON tidemark.views, sales TO ${monitor};
             ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${monitor}`);
  const [writer, refresher, reader] = [session(), session(), session()];
  let isInstalling = true;
  let refreshes = 0;
  const load = async (work) => {
    while (isInstalling) await work().then(() => sleep(20));
  };
  const [result] = await Promise.all([
    install(db).finally(() => {
      isInstalling = false;
    }),
    load(() => writer(everyKindOfWrite())),
    load(() => read(reader)),
    load(async () => {
      await refresher("SELECT tidemark.refresh('sales')");
      refreshes++;
    }),
  ]);

  expect(result).toMatchObject({ before: { state: "outdated" }, recompiled: [], failed: [] });
  expect(await value("SELECT count(*) FROM tidemark.refresh_stats WHERE success")).toBe(1 + refreshes);
  expect(await value("SELECT count(*) FROM pg_proc WHERE prosrc ~ '-- later' AND proname ~ '^log_'")).toBe(2);
  await check("force");
  await run(everyKindOfWrite());
  expect(await read()).not.toMatch(/query/);
  await check();
  expect(await session(monitor)("TABLE sales")).toHaveLength(3);
  expect(await session(monitor)("SELECT has_table_privilege('tidemark.views', 'SELECT') AS kept")).toEqual([
    { kept: true },
  ]);
  await expect(session(monitor)("TABLE tidemark.secrets")).rejects.toThrow("permission denied");

  expect((await catalogStatus(db)).state).toBe("newer");
  await expect(runRoundsOnce(db)).rejects.toMatchObject({ code: "catalog_newer" });
  await expect(upgrade(db)).rejects.toMatchObject({ code: "catalog_newer" });
});

test("a change to the compiler alone regenerates the views whose SQL it changes, and no others", async () => {
  const install = await laterBuild({
    "server/compiler/emit/fast.ts": (text) => text.replace("LANGUAGE plpgsql", "LANGUAGE plpgsql COST 101"),
  });
  const { db, run, check } = await shop();
  await createView(db, { name: "plain", query: "SELECT id FROM orders", refresh: "complete" });
  await run(NEW_ORDER);
  expect(await install(db)).toMatchObject({ before: { state: "outdated" }, recompiled: ["public.sales"] });
  expect(await check("force")).toMatchObject({ method: "complete" });
  await run(NEW_ORDER);
  await check();

  // Going back is an upgrade too.
  expect(await upgrade(db)).toMatchObject({ recompiled: ["public.sales"], failed: [] });
  await refreshAndCompare(run, "plain", "SELECT id FROM orders", "force");
});

test("a plan that an interrupted upgrade left is not run, and is renewed by the next refresh from Node", async () => {
  const { db, run, check } = await shop();
  await run(`UPDATE tidemark.mviews SET compiled_by = 'another build'; ${NEW_ORDER}`);
  await expect(check()).rejects.toThrow("Tidemark was upgraded");
  expect(await refreshView(db, "sales")).toMatchObject({ method: "fast", logRows: 1 });
  await check();
});
