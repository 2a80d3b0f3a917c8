import { expect, test } from "vitest";
import { readQuery } from "./read-query";

const repeated = (count, text, between) => Array(count).fill(text).join(between);

test.each([
  ["more than 250 joins", 250, (n) => `SELECT FROM ${repeated(n + 1, "t", " CROSS JOIN ")}`],
  ["more than 250 joins", 250, (n) => `SELECT FROM ${repeated(n + 1, "t", ", ")}`],
  ["more than 250 joins", 250, (n) => repeated(n, "SELECT FROM t, t", " UNION ")],
  ["subqueries more than 50 deep", 50, (n) => `SELECT ${"(SELECT ".repeat(n)}1${")".repeat(n)}`],
  ["more than 1000 deep", 998, (n) => `SELECT ${repeated(n, "1", " + ")}`],
  ["more than 1000 deep", 997, (n) => `SELECT 1 UNION ${repeated(n, "SELECT 1", " UNION ")}`],
  ["longer than 1 MB", 999_991, (n) => `SELECT '${"x".repeat(n)}'`],
])("a query is accepted at the limit, and refused with %s", async (cause, most, query) => {
  expect((await readQuery(query(most))).text).toBe(query(most));
  await expect(readQuery(query(most + 2))).rejects.toMatchObject({
    code: "query_too_large",
    message: expect.stringContaining(cause),
  });
});

test.each([
  ["parentheses", `SELECT ${"(".repeat(100_000)}1${")".repeat(100_000)}`],
  ["operators", `SELECT ${repeated(200_000, "1", "+")}`],
])("%s that would exhaust the parser get the same refusal, and it goes on working", async (_, query) => {
  await expect(readQuery(query)).rejects.toThrow("more than 1000 deep");
  expect((await readQuery("SELECT 1;")).text).toBe("SELECT 1");
});
