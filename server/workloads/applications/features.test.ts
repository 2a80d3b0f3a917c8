import { expect, test } from "vitest";
import { APPLICATIONS } from "./applications";

const AGGREGATE = /\b(count|sum|avg|min|max|\w+_agg)\(/;

/** The text of each parenthesised SELECT. */
function subqueries(query) {
  return [...query.matchAll(/\(\s*SELECT\b/g)].map(({ index }) => {
    let end = index;
    for (let depth = 0; end === index || depth > 0; end++) depth += { "(": 1, ")": -1 }[query[end]] ?? 0;
    return query.slice(index, end);
  });
}
const outermost = (query) => subqueries(query).reduce((rest, inner) => rest.replace(inner, "()"), query);
const has = (pattern) => (query) => pattern.test(query);
const uses =
  (kind) =>
  (query, { objects }) =>
    [...objects.matchAll(new RegExp(`CREATE ${kind} (\\w+)`, "g"))].some(([, name]) =>
      new RegExp(`\\b${name}\\b`).test(query),
    );
const CLOCK = "(now\\(\\)|current_date|current_timestamp|localtimestamp)";

/** The percentage of 61 materialized views in open-source applications that have each feature. */
const FEATURES = [
  ["GROUP BY", 69, has(/GROUP BY/)],
  ["an inner join", 62, has(/(?<!LEFT |FULL |CROSS )JOIN/)],
  ["an outer join", 48, has(/(LEFT|FULL) JOIN/)],
  ["an aggregate in a subquery", 39, (query) => subqueries(query).some(has(AGGREGATE))],
  ["a CTE", 38, has(/\bWITH\b/)],
  ["min or max", 30, has(/\b(min|max)\(/)],
  ["FILTER or CASE", 30, has(/FILTER|CASE/)],
  ["ORDER BY", 25, (query) => /ORDER BY [^)]*$/.test(outermost(query))],
  ["a plain view", 25, uses("VIEW")],
  ["EXISTS or IN", 20, has(/EXISTS|IN \(SELECT/)],
  ["the clock in a filter", 18, has(new RegExp(`[<>]=? ${CLOCK}`))],
  ["a scalar subquery", 15, has(/(,|SELECT|[>/])\s*(ARRAY)?\(SELECT/)],
  ["LATERAL or a set-returning function", 15, has(/LATERAL|unnest|generate_series/)],
  ["DISTINCT ON", 13, has(/DISTINCT ON/)],
  ["a global window", 13, has(/OVER \((?!PARTITION)/)],
  ["a materialized view", 13, uses("MATERIALIZED VIEW")],
  ["a user function", 13, uses("FUNCTION")],
  ["DISTINCT", 11, has(/SELECT DISTINCT (?!ON)/)],
  ["count(DISTINCT)", 10, has(/count\(DISTINCT/)],
  ["a collecting aggregate", 10, has(/_agg\(/)],
  ["UNION", 10, has(/UNION/)],
  ["a partitioned window", 8, has(/PARTITION BY/)],
  ["the clock as a value", 8, has(new RegExp(`, ${CLOCK}[^,]* AS `))],
  ["date_trunc", 7, has(/date_trunc/)],
  ["HAVING", 5, has(/HAVING/)],
  ["a percentile", 3, has(/WITHIN GROUP/)],
  ["LIMIT", 3, has(/LIMIT/)],
];

const views = Object.values(APPLICATIONS).flatMap((application) =>
  Object.values(application.views).map((query) => [query, application]),
);

test("there are 60 application views", () => expect(views).toHaveLength(60));

test.each(FEATURES)("%s is in about %i in a hundred of them", (_, percent, isIn) => {
  const share = (100 * views.filter((view) => isIn(...view)).length) / views.length;
  expect(Math.abs(share - percent), `${share}%`).toBeLessThanOrEqual(Math.min(5, percent / 2));
});
