import { formatCount } from "../../catalog/reads/format";
import { ALERT_KINDS, ALERT_TITLES } from "./kinds";
import type { Condition } from "./reconcile";

/** The last is for an alert that ended before the receiver could be told that it had begun. */
const CHANGES = { firing: "FIRING", resolved: "RESOLVED", passed: "FIRED, SINCE RESOLVED" };

export interface News extends Condition {
  change: keyof typeof CHANGES;
}

/** Which database a message is about. */
export interface Sender {
  database: string;
  /** The Alerts page, if the dashboard has a public address. */
  link?: string;
}

const LISTED_PER_GROUP = 5;
const LONGEST_TEXT = 300;

/** One line that can neither mention anybody nor hide a link, in Slack or in receivers that read Markdown. */
function escaped(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")];
  return (characters.slice(0, LONGEST_TEXT).join("") + (characters.length > LONGEST_TEXT ? "…" : ""))
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@|\](?=\()/g, "$&\u200b");
}

function describeGroup(heading: string, group: News[]): string[] {
  if (group.length === 0) return [];
  const lines = group
    .slice(0, LISTED_PER_GROUP)
    .map(({ subject, message, change }) => [subject, change === "resolved" ? "" : message].filter(Boolean))
    .filter((parts) => parts.length > 0)
    .map((parts) => `• ${parts.map(escaped).join(": ")}`);
  const unlisted = group.length - LISTED_PER_GROUP;
  return [
    group.length > 1 ? `${heading} (${formatCount(group.length)})` : heading,
    ...lines,
    ...(unlisted > 0 ? [`• and ${formatCount(unlisted)} more`] : []),
  ];
}

/** Any number of changes as one message of bounded length. */
export function composeMessage({ database, link }: Sender, news: News[]): string {
  const groups = Object.entries(CHANGES).flatMap(([change, label]) =>
    ALERT_KINDS.flatMap((kind) =>
      describeGroup(
        `${label}: ${ALERT_TITLES[kind]}`,
        news.filter((item) => item.change === change && item.kind === kind),
      ),
    ),
  );
  return [`Tidemark, database ${escaped(database)}`, ...groups, ...(link ? [link] : [])].join("\n");
}
