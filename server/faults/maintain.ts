// What `tidemark serve` runs beside the dashboard, in a hurry, as a process that can be killed.
import { pino } from "pino";
import { readConfig } from "../config";
import { connect } from "../database/connect";
import { startMaintenance } from "../maintenance/service";

startMaintenance(connect(readConfig().databaseUrl), {
  logger: pino({ level: "warn" }, process.stderr),
  refreshIntervalMs: 200,
  logPurgeIntervalMs: 500,
  logMaintenanceIntervalMs: 2000,
  statisticsIntervalMs: 5000,
  sampleIntervalMs: 2000,
  capIntervalMs: 2000,
});
process.send?.("started");
process.on("disconnect", () => process.exit());
