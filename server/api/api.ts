import { readLogs, readViews } from "../catalog/reads/status";
import { requireCatalog } from "../catalog/status";
import { readConfig } from "../config";
import { disconnect, connect as openPool } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { nodeVersionProblem } from "../node-version.mjs";
import { upgrade } from "../upgrade/upgrade";
import { createView } from "../views/create";
import { dropView } from "../views/drop";
import { explainQuery, explainView } from "../views/explain";
import { refreshViews } from "../views/refresh";
import { createScript } from "../views/script/create-script";
import * as schemas from "./arguments";
import { checked } from "./arguments";
import type { Tidemark } from "./tidemark";

export { TidemarkError };

function rethrow(cause: unknown): never {
  const { code, message, hint } = describeError(cause);
  throw cause instanceof TidemarkError
    ? cause
    : Object.assign(new TidemarkError(code, message, hint), { cause });
}

export function connect(url?: string): Tidemark {
  const problem = nodeVersionProblem();
  if (problem) throw new TidemarkError("node_too_old", problem.message, problem.hint);
  const db = openPool(checked(schemas.url, url) ?? readConfig().databaseUrl);
  db.$client.options.connection.application_name = "tidemark api";
  const run = <Result>(work: () => Promise<Result>): Promise<Result> =>
    requireCatalog(db).then(work).catch(rethrow);

  return {
    async install(options = {}) {
      const { failed } = await upgrade(db, checked(schemas.installOptions, options)).catch(rethrow);
      if (failed.length === 0) return;
      const causes = failed.map(({ name, error }) => `${name}: ${error.message}`).join("; ");
      throw new TidemarkError(
        "not_renewed",
        `The catalog is current, but some views could not be renewed. ${causes}`,
      );
    },
    create: (options) => run(() => createView(db, checked(schemas.createOptions, options))),
    createSql: (options) =>
      run(async () => (await createScript(db, checked(schemas.createOptions, options))).sql),
    refresh: (views, options = {}) =>
      run(() => refreshViews(db, checked(schemas.names, views), checked(schemas.refreshOptions, options))),
    drop: (view) => run(() => dropView(db, checked(schemas.name, view))),
    explain: (given) =>
      run(() => {
        const subject = checked(schemas.subject, given);
        return "view" in subject ? explainView(db, subject.view) : explainQuery(db, subject.query);
      }),
    status: () => run(async () => ({ views: await readViews(db), logs: await readLogs(db) })),
    close: () => disconnect(db),
  };
}
