import { pool } from "@/app/_server/pool";
import { guardedGet } from "@/server/auth/guard";
import { configuration } from "@/server/configuration/shared";
import { scrapeAll } from "@/server/monitoring/metrics/scrape";

export const GET = guardedGet("viewer", async () => {
  const registry = await scrapeAll(
    configuration().databases.map(({ name }) => ({ name, db: pool(name, "metrics") })),
  );
  return new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } });
});
