import { reading } from "@/app/_server/pool";
import { guardedGet, parseInput } from "@/server/auth/guard";
import { findRead, runRead } from "@/server/catalog/reads/registry";

export const GET = guardedGet("viewer", (url) => {
  const read = findRead(url.pathname.slice("/api/".length));
  const input = parseInput(read.input, Object.fromEntries(url.searchParams));
  return reading(url.searchParams.get("db"), (db) => runRead(db, read, input));
});
