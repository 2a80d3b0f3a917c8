import { z } from "zod";
import { pool } from "@/app/_server/pool";
import { guardedGet, parseInput } from "@/server/auth/guard";
import { EXPORTS, exportCsv } from "@/server/catalog/reads/export";
import { keyOf, READS } from "@/server/catalog/reads/registry";

export const GET = guardedGet("viewer", async (url) => {
  const parameters = Object.fromEntries(url.searchParams);
  const { list } = parseInput(z.object({ list: keyOf(EXPORTS) }), parameters);
  const csv = await exportCsv(
    pool(url.searchParams.get("db"), "reads"),
    list,
    parseInput(READS[list].input, parameters),
  );
  return new Response(csv, { headers: { "Content-Type": "text/csv; charset=utf-8" } });
});
