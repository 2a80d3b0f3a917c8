import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

/** Returns what the program printed. A failure carries all its output. */
export async function runIn(cwd: string, [program, ...args]: string[], env = process.env): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout;
}

async function source(application: string): Promise<string[]> {
  // From git, npm clones the last commit, fetches the build's dependencies and builds.
  if (process.env.INSTALL_FROM === "git") return [`git+${pathToFileURL(process.cwd())}`];
  const packed = await runIn(".", ["npm", "pack", "--silent", "--pack-destination", application]);
  return ["--offline", path.join(application, packed.trim())];
}

/** Makes an empty folder into an application that depends on Tidemark. */
export async function installPackage(application: string): Promise<void> {
  writeFileSync(path.join(application, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await runIn(application, ["npm", "install", "--no-audit", "--no-fund", ...(await source(application))]);
}
