import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { TidemarkError } from "../../errors";

const MAX_FILE_BYTES = 10_000_000;

/** A whole dump, given by mistake, is refused without being read to its end. */
async function* withinLimit(source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of source) {
    bytes += chunk.length;
    if (bytes > MAX_FILE_BYTES) throw new Error("it is larger than 10 MB.");
    yield chunk;
  }
}

/** Reads the file that `option` names; - is standard input. */
export async function readTextFile(file: string, option: string): Promise<string> {
  const source = file === "-" ? process.stdin : createReadStream(file);
  const bytes = await buffer(withinLimit(source)).catch((error: Error) => {
    throw new TidemarkError(
      "unreadable_file",
      `Cannot read ${file}: ${error.message}`,
      `Check the path given to ${option}.`,
    );
  });
  const { decodeBuffer } = await import("encoding-sniffer");
  const text = decodeBuffer(bytes, { transportLayerEncodingLabel: "utf-8" });
  // Going on would silently change names and strings.
  const badLine = text.split("\n").findIndex((line) => line.includes("\uFFFD") || line.includes("\0"));
  if (badLine < 0) return text;
  throw new TidemarkError(
    "unreadable_file",
    `Line ${badLine + 1} of ${file} is not UTF-8 text.`,
    "Save the file as UTF-8, or as UTF-16 with a byte order mark.",
  );
}
