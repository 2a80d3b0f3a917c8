import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packageRoot } from "../paths";

export interface InstallFiles {
  /** Applied once each, in order. Their count is the catalog's version. */
  migrations: string[];
  /** Functions, then the views over them. All are replaced whenever one changes. */
  routines: string[];
  /** Covers the compiler's source too, so any change to it makes stored plans outdated. */
  routinesHash: string;
}

const ROUTINE_FOLDERS = [
  "audit",
  "monitoring",
  "catalog",
  "logs",
  "views",
  "maintenance",
  "upgrade",
  "native",
];

const COMPILER_FOLDERS = ["compiler", "views"];

function readCompiler(server: string): string[] {
  return COMPILER_FOLDERS.flatMap((folder) =>
    readdirSync(path.join(server, folder), { recursive: true, encoding: "utf8" })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .sort()
      .map((file) => readFileSync(path.join(server, folder, file), "utf8")),
  );
}

let cached: InstallFiles | undefined;

export function readInstallFiles(): InstallFiles {
  if (cached) return cached;
  const server = path.join(packageRoot, "server");
  const files = readdirSync(server, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".sql") && ROUTINE_FOLDERS.includes(file.split(path.sep)[0] ?? ""))
    .sort((a, b) => Number(a.endsWith(".view.sql")) - Number(b.endsWith(".view.sql")) || (a < b ? -1 : 1));
  const routines = files.map((file) => readFileSync(path.join(server, file), "utf8").trim());
  const migrations = readMigrationFiles({ migrationsFolder: path.join(packageRoot, "drizzle") });
  cached = {
    migrations: migrations.map((migration) => migration.sql.join("").trim()),
    routines,
    routinesHash: createHash("sha256")
      .update([...routines, ...readCompiler(server)].join("\n"))
      .digest("hex"),
  };
  return cached;
}
