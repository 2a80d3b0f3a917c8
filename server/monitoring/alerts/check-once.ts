import type { Configuration, NamedDatabase } from "../../configuration/schema";
import { connect, disconnect } from "../../database/connect";
import { describeError } from "../../errors";
import { databaseClock } from "../../maintenance/clock";
import { checkAlerts } from "./check";
import { deliver } from "./deliver";
import { alertSettings } from "./settings";

/** What a server does every few seconds. While one is running it keeps the watch, and nothing is sent twice. */
export async function checkOnce(
  configuration: Configuration,
  database: NamedDatabase,
): Promise<{ database: string; problems: string[] }> {
  const settings = alertSettings(configuration, database);
  const context = { db: connect(database.url), clock: databaseClock };
  const problems: string[] = [];
  try {
    const unread = await checkAlerts(context, "command");
    problems.push(...(unread ?? []).map(({ message }) => message));
    for (const webhook of settings.webhooks) {
      const result = await deliver(context, settings, webhook);
      if (typeof result === "object") problems.push(`Webhook ${webhook.key}: ${result.reason}`);
    }
  } catch (error) {
    problems.push(describeError(error).message);
  } finally {
    await disconnect(context.db);
  }
  return { database: database.name, problems };
}
