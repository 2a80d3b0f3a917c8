import { scan } from "libpg-query";

const UNUSUAL_SPACE = /(?! )[\p{Zs}\u200B\u2060\uFEFF]/gu;

/**
 * Text copied from a web page has no-break spaces, which PostgreSQL reads as letters. They become spaces,
 * except inside strings, quoted names and comments.
 */
export async function withPlainSpaces(text: string): Promise<string> {
  // Spaces of the same size, so that the scanner's byte offsets hold for both texts.
  const blanked = text.replace(UNUSUAL_SPACE, (space) => " ".repeat(Buffer.byteLength(space)));
  if (blanked === text) return text;
  // What cannot be scanned cannot be parsed either, and the parser says why.
  const { tokens } = await scan(blanked).catch(() => ({ tokens: [] }));
  const bytes = Buffer.from(text);
  const gap = (start = 0, end?: number): string =>
    bytes.toString("utf8", start, end).replace(UNUSUAL_SPACE, " ");
  const spaced = tokens.map(
    ({ start, end }, index) => gap(tokens[index - 1]?.end, start) + bytes.toString("utf8", start, end),
  );
  return spaced.join("") + gap(tokens.at(-1)?.end);
}
