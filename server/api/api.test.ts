import { expect, onTestFinished, test, vi } from "vitest";
import { testDatabase } from "../testing/database";
import { connect, TidemarkError } from "./api";

async function open(options) {
  const database = await testDatabase(options);
  const tidemark = connect(database.url);
  onTestFinished(() => tidemark.close());
  return { ...database, tidemark };
}

test("an older Node.js is refused at once", () => {
  const older = vi.spyOn(process, "versions", "get").mockReturnValue({ ...process.versions, node: "24.9.0" });
  onTestFinished(() => older.mockRestore());
  expect(() => connect()).toThrow("Tidemark needs Node.js 26 or later, and this is 24.9.0.");
});

test("every failure is a TidemarkError with a code, whoever raised it", async () => {
  const { tidemark } = await open({ installed: false });
  await expect(tidemark.status()).rejects.toMatchObject({ code: "catalog_missing" });
  await tidemark.install();
  const error = await tidemark.create({ name: "v", query: "TABLE nothing" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TidemarkError);
  expect(error).toMatchObject({ name: "TidemarkError", code: "42P01", hint: expect.any(String) });
});

test("a misspelt option or an empty URL is refused before anything is done", async () => {
  const { tidemark } = await open();
  await expect(tidemark.create({ name: "v", query: "SELECT 1", realtime: true })).rejects.toThrow("realtime");
  expect((await tidemark.status()).views).toEqual([]);
  expect(() => connect("")).toThrow(TidemarkError);
});
