import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

/**
 * @param {string[]} entries files and folders, relative to the project
 * @returns {string[]} every file that they hold
 */
export function filesIn(entries) {
  return entries.flatMap((entry) => {
    const found = statSync(path.join(root, entry), { throwIfNoEntry: false });
    if (!found?.isDirectory()) return found ? [entry] : [];
    return filesIn(readdirSync(path.join(root, entry)).map((name) => `${entry}/${name}`));
  });
}

/**
 * Runs `make` unless `folder` was last made from exactly these inputs. It compares contents, since a
 * checkout or a copy changes times, and stamps last, so that interrupted work is done again.
 * @param {string} folder
 * @param {string[]} inputs
 * @param {() => Promise<void>} make
 * @returns {Promise<void>}
 */
export async function makeIfStale(folder, inputs, make) {
  const hash = createHash("sha256");
  for (const file of inputs.toSorted())
    hash.update(`${file}\0`).update(readFileSync(path.resolve(root, file)));
  const digest = hash.digest("hex");
  const stamp = path.resolve(root, folder, ".tidemark-stamp");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}
