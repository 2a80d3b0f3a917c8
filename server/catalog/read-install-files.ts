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
  routinesHash: string;
}

const ROUTINE_FOLDERS = ["audit", "monitoring", "catalog", "logs", "views", "maintenance", "native"];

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
    routinesHash: createHash("sha256").update(routines.join("\n")).digest("hex"),
  };
  return cached;
}
