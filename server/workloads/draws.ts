/**
 * SQL functions for made-up data. They hash a row's seed with a salt, where random() would make the data
 * depend on the plan and on the order of rows.
 */
export const DRAW_FUNCTIONS = `
  CREATE FUNCTION draw(seed bigint, salt text, low int, high int) RETURNS int IMMUTABLE PARALLEL SAFE
  RETURN low + (hashint8extended(seed, hashtext(salt)) & 2147483647) % (high - low + 1);

  CREATE FUNCTION pick(seed bigint, salt text, VARIADIC options text[]) RETURNS text IMMUTABLE PARALLEL SAFE
  RETURN options[draw(seed, salt, 1, cardinality(options))];

  CREATE FUNCTION chance(seed bigint, salt text, percent int) RETURNS boolean IMMUTABLE PARALLEL SAFE
  RETURN draw(seed, salt, 1, 100) <= percent;`;

/** SQL for a seed that differs for every key in every round. Round 0 is the initial data. */
export function seedOf(key: string, round: number): string {
  return `(${key} + (${round}::bigint << 40))`;
}
