import { scan } from "libpg-query";

type Token = { text: string; start: number; end: number };

/** For each closing bracket, the place of the one that opened it. */
function openers(tokens: Token[]): Map<number, number> {
  const open: number[] = [];
  const pairs = new Map<number, number>();
  tokens.forEach(({ text }, place) => {
    if (text === "(" || text === "[") open.push(place);
    if (text === ")" || text === "]") pairs.set(place, open.pop() ?? 0);
  });
  return pairs;
}

/** A cast that changes nothing, if the bracket closed at `place` needs one to keep its shape. */
function idleCast(words: string[], opened: number, place: number): string | undefined {
  // BETWEEN prints as an AND within an AND, which the parser would flatten.
  if (words[place] === ")" && words[opened - 1] === "(" && /^(AND|OR)$/.test(words[place + 1] ?? ""))
    return "::boolean";
  // IN on a varchar prints as a cast of an array, which the parser would push down to the elements.
  const isCastArray = words[opened - 1] === "ARRAY" && words[place + 1] === ")" && words[place + 2] === "::";
  if (!isCastArray || words[opened + 2] !== "::") return undefined;
  const element = words.slice(opened + 3, place + 1);
  const type = element.slice(
    0,
    element.findIndex((word) => /^[,\]([]$/.test(word)),
  );
  return /^[,\]]$/.test(element[type.length] ?? "") ? `::${type.join(" ")}[]` : undefined;
}

/**
 * Some SQL that PostgreSQL prints means the same when it is read back, but then prints differently, which
 * would show in every later dump. Returns text that is stored, and so printed, as the original was.
 */
export async function exactText(printed: string): Promise<string> {
  const { tokens } = await scan(printed);
  const words = tokens.map(({ text }) => text);
  return spliced(
    printed,
    [...openers(tokens)].flatMap(([place, opened]) => {
      const [text, at = 0] = [idleCast(words, opened, place), tokens[place]?.end];
      return text ? { start: at, end: at, text } : [];
    }),
  );
}

/** Puts each edit's text in place of its range of bytes, which is how the parser counts. */
export function spliced(original: string, edits: Token[]): string {
  const bytes = Buffer.from(original);
  let copied = 0;
  const parts = edits
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, text }) => {
      const before = bytes.subarray(copied, start).toString();
      copied = end;
      return before + text;
    });
  return parts.join("") + bytes.subarray(copied).toString();
}
