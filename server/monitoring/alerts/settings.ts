import { pathIn } from "../../configuration/page-path";
import type { Configuration, NamedDatabase } from "../../configuration/schema";
import type { Sender } from "./message";
import { type Webhook, webhookAt } from "./webhook";

export interface AlertSettings extends Sender {
  webhooks: Webhook[];
}

/** Where one database's alerts go. */
export function alertSettings(
  { webhooks, publicUrl }: Configuration,
  { name }: NamedDatabase,
): AlertSettings {
  return {
    database: name,
    link: publicUrl && publicUrl + pathIn(name, "/alerts"),
    webhooks: [...new Set(webhooks)].map(webhookAt),
  };
}
