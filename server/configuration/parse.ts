import { type Document, isNode, isPair, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { TidemarkError } from "../errors";
import { type ConfigurationFile, configurationFile } from "./schema";
import { SHORTEST_SECRET } from "./values";

/** No message quotes a value from the file, since any of them may be a secret in the wrong place. */
interface Fault {
  offset: number;
  message: string;
}

const SHAPES: Record<string, string> = { array: "a list", string: "one value" };

function syntaxFaults({ errors, warnings }: Document): Fault[] {
  // Errors after the first mostly follow from it.
  return [...errors, ...warnings].slice(0, 1).map(({ code, pos }) => ({
    offset: pos[0],
    message: `This is not valid YAML (${code.toLowerCase().replaceAll("_", " ")}). Indent with spaces, and quote a value that has punctuation.`,
  }));
}

/** In the parsed values rather than the text, so that nothing in a variable is read as YAML. */
function fillInVariables(document: Document, env: NodeJS.ProcessEnv): Fault[] {
  const faults: Fault[] = [];
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      faults.push({ offset: alias.range?.[0] ?? 0, message: "Quote a value that starts with *." });
    },
    Scalar(place, node, ancestors) {
      if (place === "key") return;
      node.value = String(node.value ?? "")
        .replace(/\$\$\{|\$\{(\w*)(\})?/g, (_, name?: string, end?: string) => {
          if (name === undefined) return "${";
          const value = (end && env[name]?.trim()) || "";
          const message = end
            ? `The environment variable ${name} is empty or not set.`
            : `Write a variable as \${NAME}, and a literal \${ as $\${.`;
          if (!value) faults.push({ offset: node.range?.[0] ?? 0, message });
          return value;
        })
        .trim();
      // A setting with nothing after its colon is not set.
      if (node.value === "" && isPair(ancestors.at(-1))) node.value = undefined;
    },
  });
  return faults;
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") return "There is no such setting.";
  if (issue.code !== "invalid_type") return undefined;
  if (issue.input === undefined) return "This setting is required.";
  return `Give ${SHAPES[issue.expected] ?? "settings, each written as `name: value`"}.`;
}

function schemaFaults(document: Document, issue: z.core.$ZodIssue): Fault[] {
  const paths =
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
  return paths.map((path) => {
    // A missing setting is reported where its parent starts.
    const node = path.map((_, depth) => document.getIn(path.slice(0, depth + 1), true)).findLast(isNode);
    const names = path.filter((key) => typeof key === "string" && key.length < SHORTEST_SECRET).join(".");
    return { offset: node?.range?.[0] ?? 0, message: names ? `${names}: ${issue.message}` : issue.message };
  });
}

export function parseConfiguration(text: string, file: string, env: NodeJS.ProcessEnv): ConfigurationFile {
  const lines = new LineCounter();
  const refusal = (faults: Fault[]): TidemarkError =>
    new TidemarkError(
      "invalid_configuration",
      [
        `${file} is not a valid configuration.`,
        ...faults.map(({ offset, message }) => `  Line ${lines.linePos(offset).line}: ${message}`),
      ].join("\n"),
      "docs/configuration.md lists the settings.",
    );
  // Text copied from a web page has no-break spaces, and the parser takes no lone CR for a line break.
  const plain = text.replace(/\p{Zs}/gu, " ").replace(/\r\n?/g, "\n");
  // The failsafe schema keeps a token of digits, or a database named "no", as the text that was typed.
  const document = parseDocument(plain, { schema: "failsafe", lineCounter: lines, logLevel: "error" });
  const syntax = syntaxFaults(document);
  const faults = syntax.length > 0 ? syntax : fillInVariables(document, env);
  if (faults.length > 0) throw refusal(faults);
  const parsed = configurationFile.safeParse(document.toJS(), { error: explain });
  if (parsed.success) return parsed.data;
  throw refusal(parsed.error.issues.flatMap((issue) => schemaFaults(document, issue)));
}
