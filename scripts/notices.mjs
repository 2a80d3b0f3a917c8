import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

/**
 * The builds hold copies of libraries, whose licences ask that their notices go along. Listing the
 * development tools too is harmless, and safer than working out what each bundler took.
 * @param {string} file
 * @returns {void}
 */
export function writeNotices(file) {
  const { packages } = JSON.parse(readFileSync(path.join(root, "package-lock.json"), "utf8"));
  const notices = Object.entries(packages)
    .filter(([folder, { optional }]) => folder && !optional)
    .map(([folder, { version, license }]) => {
      const texts = readdirSync(path.join(root, folder), { withFileTypes: true })
        .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
        .map(({ name }) => readFileSync(path.join(root, folder, name), "utf8").trim());
      return [
        `== ${folder.split("node_modules/").at(-1)} ${version} (${license ?? "see below"})`,
        ...texts,
      ].join("\n\n");
    });
  writeFileSync(path.join(root, file), `${notices.join("\n\n")}\n`);
}
