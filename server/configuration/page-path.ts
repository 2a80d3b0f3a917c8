/** A dashboard path, such as /views/7?range=day, in the named database. */
export function pathIn(database: string, path: string): string {
  const url = new URL(path, "http://dashboard");
  url.searchParams.set("db", database);
  return url.pathname + url.search + url.hash;
}
