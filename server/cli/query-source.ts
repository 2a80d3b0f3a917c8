import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { TidemarkError } from "../errors";

export interface QuerySource {
  query?: string;
  file?: string;
}

export function withQuerySource(command: Command): Command {
  return command
    .addOption(new Option("--query <sql>", "the view's query").conflicts("file"))
    .option("--file <path>", "a file that holds the query; - reads standard input");
}

async function readSqlFile(file: string): Promise<string> {
  const bytes = await buffer(file === "-" ? process.stdin : createReadStream(file)).catch((error: Error) => {
    throw new TidemarkError(
      "unreadable_file",
      `Cannot read ${file}: ${error.message}`,
      "Check the path given to --file.",
    );
  });
  const { decodeBuffer } = await import("encoding-sniffer");
  const text = decodeBuffer(bytes, { transportLayerEncodingLabel: "utf-8" });
  // Going on would silently change the query's names and strings.
  const badLine = text.split("\n").findIndex((line) => line.includes("\uFFFD") || line.includes("\0"));
  if (badLine < 0) return text;
  throw new TidemarkError(
    "unreadable_file",
    `Line ${badLine + 1} of ${file} is not UTF-8 text.`,
    "Save the file as UTF-8, or as UTF-16 with a byte order mark.",
  );
}

/** Undefined if neither option was given. */
export async function readQuery({ query, file }: QuerySource): Promise<string | undefined> {
  return file === undefined ? query : readSqlFile(file);
}
