import { z } from "zod";
import { reading } from "@/app/_server/pool";
import { guardedGet, parseInput } from "@/server/auth/guard";
import { EXPORTS, exportCsv } from "@/server/catalog/reads/export";
import { keyOf, READS } from "@/server/catalog/reads/registry";

export const GET = guardedGet("viewer", async (url) => {
  const parameters = Object.fromEntries(url.searchParams);
  const { list } = parseInput(z.object({ list: keyOf(EXPORTS) }), parameters);
  const input = parseInput(READS[list].input, parameters);
  const csv = await reading(parameters.db, (db) => exportCsv(db, list, input));
  return new Response(csv, { headers: { "Content-Type": "text/csv; charset=utf-8" } });
});
