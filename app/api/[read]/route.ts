import { pool } from "@/app/_server/pool";
import { guardedGet, parseInput } from "@/server/auth/guard";
import { findRead, runRead } from "@/server/catalog/reads/registry";

export const GET = guardedGet("viewer", (url) => {
  const read = findRead(url.pathname.slice("/api/".length));
  return runRead(
    pool(url.searchParams.get("db"), "reads"),
    read,
    parseInput(read.input, Object.fromEntries(url.searchParams)),
  );
});
