import { parse, scan } from "libpg-query";
import { as, findAll } from "../../compiler/syntax/tree";

type Token = { text: string; start: number; end: number };

const ENDS_TARGET =
  /^([,;]|FROM|WHERE|GROUP|HAVING|WINDOW|UNION|INTERSECT|EXCEPT|ORDER|LIMIT|OFFSET|FETCH|FOR)$/;

/** Text to put after the token at a place. */
type Addition = [place: number, text: string];

/** Casts that change nothing, but keep the parser from reshaping what is in some brackets. */
function idleCasts(words: string[]): Addition[] {
  const open: number[] = [];
  return words.flatMap((word, place): Addition[] => {
    if (word === "(" || word === "[") open.push(place);
    if (word !== ")" && word !== "]") return [];
    const around = [words[(open.pop() ?? 0) - 1], word, words[place + 1], words[place + 2]].join(" ");
    // BETWEEN prints as an AND within an AND, which would be flattened.
    if (/^\( \) (AND|OR) /.test(around)) return [[place, "::boolean"]];
    // IN on a varchar prints as a cast of an array, which would be pushed down to the elements.
    const isOfVarchar = around === "ARRAY ] ) ::" && words[place - 1] === "varying";
    return isOfVarchar ? [[place, "::pg_catalog.anyarray"]] : [];
  });
}

/** A literal with no name prints as a cast, after whose type the parser would name it. */
async function missingNames(printed: string, tokens: Token[], words: string[]): Promise<Addition[]> {
  const places = new Map(tokens.map(({ start }, place) => [start, place]));
  return findAll("ResTarget", await parse(printed)).flatMap(({ name, val, location = -1 }): Addition[] => {
    let place = places.get(location);
    if (name || place === undefined || !as("A_Const", as("TypeCast", val)?.arg)) return [];
    for (let depth = 0; place < words.length; place++) {
      const word = words[place] ?? "";
      depth += Number(word === "(") - Number(word === ")");
      if (depth < 0 || (depth === 0 && ENDS_TARGET.test(word))) break;
    }
    return [[place - 1, ' AS "?column?"']];
  });
}

/**
 * Some SQL that PostgreSQL prints means the same when it is read back, but then prints differently, which
 * would show in every later dump. Returns text that is stored, and so printed, as the original was.
 */
export async function exactText(printed: string): Promise<string> {
  const { tokens } = await scan(printed);
  const words = tokens.map(({ text }) => text);
  const additions = [...idleCasts(words), ...(await missingNames(printed, tokens, words))];
  return spliced(
    printed,
    additions.map(([place, text]) => ({
      start: tokens[place]?.end ?? 0,
      end: tokens[place]?.end ?? 0,
      text,
    })),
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
