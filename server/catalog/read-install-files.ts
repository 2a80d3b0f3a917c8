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

const serverFile = (file: string): string => path.join(packageRoot, "server", file);

/** Every command pays for this listing, and readdirSync's own `recursive` asks the system about each file. */
function filesUnder(folder: string): string[] {
  return readdirSync(serverFile(folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

const read = (file: string): string => readFileSync(serverFile(file), "utf8");

let cached: InstallFiles | undefined;

export function readInstallFiles(): InstallFiles {
  if (cached) return cached;
  const routines = ROUTINE_FOLDERS.flatMap(filesUnder)
    .filter((file) => file.endsWith(".sql"))
    .sort((a, b) => Number(a.endsWith(".view.sql")) - Number(b.endsWith(".view.sql")) || (a < b ? -1 : 1))
    .map((file) => read(file).trim());
  const compiler = COMPILER_FOLDERS.flatMap(filesUnder)
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .sort()
    .map(read);
  const migrations = readMigrationFiles({ migrationsFolder: path.join(packageRoot, "drizzle") });
  cached = {
    migrations: migrations.map((migration) => migration.sql.join("").trim()),
    routines,
    routinesHash: createHash("sha256")
      .update([...routines, ...compiler].join("\n"))
      .digest("hex"),
  };
  return cached;
}
