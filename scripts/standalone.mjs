import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

/** Source maps and traces, and the image optimisers, which are off and are built for one platform. */
const UNUSED = /\.(map|nft\.json)$|node_modules\/(sharp|@img|@next\/safe-image-optimization-[^/]+)$/;

/**
 * Makes Next's standalone output complete, and fit to be packed and run on another machine.
 * @returns {void}
 */
export function finishStandalone() {
  const [traced, standalone] = ["traced", "standalone"].map((name) => path.join(root, ".next", name));
  renameSync(standalone, traced);
  // `npm pack` drops symbolic links, after which the server would start and its actions fail.
  const options = { recursive: true, dereference: true, filter: (file) => !UNUSED.test(file) };
  for (const name of [".next", "node_modules"]) {
    cpSync(path.join(traced, name), path.join(standalone, name), options);
  }
  cpSync(path.join(root, ".next", "static"), path.join(standalone, ".next", "static"), options);
  rmSync(traced, { recursive: true });

  const settings = path.join(standalone, ".next", "required-server-files.json");
  const withoutRoot = (_, value) =>
    typeof value === "string" && value.startsWith(path.resolve(root))
      ? path.relative(root, value) || "."
      : value;
  writeFileSync(settings, JSON.stringify(JSON.parse(readFileSync(settings, "utf8"), withoutRoot)));
}
