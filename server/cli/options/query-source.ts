import { type Command, Option } from "commander";
import { readTextFile } from "./text-file";

export interface QuerySource {
  query?: string;
  file?: string;
}

export function withQuerySource(command: Command): Command {
  return command
    .addOption(new Option("--query <sql>", "the view's query").conflicts("file"))
    .option("--file <path>", "a file that holds the query; - reads standard input");
}

/** Undefined if neither option was given. */
export async function readQuery({ query, file }: QuerySource): Promise<string | undefined> {
  return file === undefined ? query : readTextFile(file, "--file");
}
