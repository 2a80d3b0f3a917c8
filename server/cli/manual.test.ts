import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { testDatabase } from "../testing/database";
import { createProgram } from "./program";

const read = (file) => readFileSync(file, "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const pages = readdirSync("docs").flatMap((file) => (file.endsWith(".md") ? [`docs/${file}`] : []));
const PAGES = ["README.md", "CHANGELOG.md", ...pages];

const program = createProgram();
const optionsOf = (command) => [...command.options, ...program.options].map(({ long }) => long);
const flagsIn = (text) => found(text, /(?<![\w-])(--[a-z][a-z-]*)/g).filter((flag) => flag !== "--help");

test("every link leads to a file and a heading, and the README links to every page", () => {
  const anchors = (file) =>
    found(read(file), /^#+ (.*)/gm).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    found(read(page), /\]\((?!https?:)([^)]+)\)/g).flatMap((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? path.join(path.dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchors(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
  expect(pages.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("the command line's page has every command, and the manual every option", () => {
  const page = read("docs/cli.md");
  const names = program.commands.map((command) => command.name());
  const entries = [...found(page, /^## (\S+)/gm), ...found(page, /(?:^\| |, |\. )`([a-z-]+)[ `]/gm)];
  expect(names.filter((name) => !entries.includes(name))).toEqual([]);
  const firstInRow = found(page, /^\| `([a-z][a-z-]*)[ `]/gm);
  expect(firstInRow.filter((name) => !names.includes(name))).toEqual([]);

  const options = program.commands.flatMap(optionsOf);
  const documented = flagsIn(PAGES.map(read).join("\n"));
  expect(options.filter((option) => !documented.includes(option))).toEqual([]);
  expect(flagsIn(page).filter((flag) => !options.includes(flag))).toEqual([]);
});

test("every command in the manual exists, and takes the options shown with it", () => {
  const wrong = PAGES.flatMap((page) =>
    found(read(page).replaceAll("\\\n", ""), /(?:^|`|&& )tidemark ([a-z][^`#\n]*)/gm).flatMap((line) => {
      const command = program.commands.find((each) => each.name() === line.split(" ")[0]);
      return command && flagsIn(line).every((flag) => optionsOf(command).includes(flag))
        ? []
        : [`${page}: ${line}`];
    }),
  );
  expect(wrong).toEqual([]);
});

test("the manual names every npm script, and no other", () => {
  const named = found(PAGES.map(read).join("\n"), /npm (?:run |(?=start|test))([a-z:-]+)/g);
  expect(new Set([...named, "prepare"])).toEqual(new Set(Object.keys(manifest.scripts)));
});

test("the SQL reference has the catalog's own names, arguments and columns", async () => {
  const { run } = await testDatabase();
  const objects = await run(`
    SELECT proname AS name, proargnames[:pronargs] AS parts FROM pg_proc WHERE pronamespace = 'tidemark'::regnamespace
    UNION ALL
    SELECT relname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
    FROM pg_class c WHERE relnamespace = 'tidemark'::regnamespace`);
  const parts = new Map(objects.map((object) => [object.name, object.parts ?? []]));
  const page = read("docs/sql.md");
  expect(found(page, /`tidemark\.(\w+)/g).filter((name) => !parts.has(name))).toEqual([]);

  expect.assertions(1 + found(page, /^(\| `tidemark\.\w+\(|## tidemark\.)/gm).length);
  for (const [, name, list] of page.matchAll(/^\| `tidemark\.(\w+)\(([^)]*)\)`/gm)) {
    expect(found(list, /(\w+)/g), name).toEqual(parts.get(name));
  }
  for (const [, name, section] of page.matchAll(/^## tidemark\.(\w+)\n(.*?)(?=^## )/gms)) {
    const columns = found(section, /^\| (`[^|]*)/gm).flatMap((cell) => found(cell, /`(\w+)`/g));
    expect(columns.toSorted(), name).toEqual(parts.get(name).toSorted());
  }
});
