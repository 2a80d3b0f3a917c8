import { quoteLiteral } from "../../database/quote";
import type { Recording } from "../../database/recording";
import type { NewView } from "../create";

const HEADER = `-- Made by \`tidemark create --sql\`. Run it after \`tidemark install\`, as the catalog's owner or a member.
-- Running it again changes nothing. Writers of the view's tables wait from the end of the first statement
-- until it commits, so on large tables run the script outside a transaction.`;

function dollarQuoted(text: string): string {
  let tag = "$sql$";
  for (let number = 1; `${text}$`.includes(tag); number++) tag = `$sql${number}$`;
  return `${tag}${text}${tag}`;
}

/** A step becomes a string for format(), whose arguments are the values that have been looked up. */
function asTemplate(step: string, standIns: number[]): string {
  const marks = new RegExp(`%|${standIns.join("|")}`, "g");
  return step.replace(marks, (found) => (found === "%" ? "%%" : `%${standIns.indexOf(Number(found)) + 1}$s`));
}

export function renderScript(view: NewView, { steps, standIns }: Recording): string {
  const name = quoteLiteral(view.name);
  const setUp = `SELECT tidemark.run_script(
  name => ${name},
  query => ${dollarQuoted(view.query)},
  allow_publication => ${view.allowPublication === true},
  steps => ARRAY[
${steps.map((step) => dollarQuoted(asTemplate(step, standIns))).join(",\n\n")}
]);`;
  const fill = view.withData === false ? [] : [`SELECT tidemark.fill_after_script(${name});`];
  return `${[HEADER, setUp, ...fill].join("\n\n")}\n`;
}
