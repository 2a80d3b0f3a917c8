import type { Session } from "../testing/database";
import type { Dice } from "../testing/dice";
import type { Actor } from "./actor";

function change(dice: Dice, writer: number): string {
  const account = (): number => dice.between(10, 36);
  const [pair, amount] = [dice.between(1, 30), dice.between(1, 99)];
  const own = `writer = ${writer}`;
  const entry = (value: number): string =>
    `INSERT INTO w_entries VALUES (${writer}, ${pair}, ${account()}, ${value})`;
  return dice.pick([
    `${entry(amount)}; ${entry(-amount)}`,
    `${entry(amount)}; ${entry(-amount)}`,
    `UPDATE w_entries SET account = ${account()} WHERE ${own} AND pair = ${pair}`,
    `DELETE FROM w_entries WHERE ${own} AND pair = ${pair}`,
    `UPDATE w_accounts SET region = ${dice.between(0, 4)}, note = '${amount}' WHERE ${own} AND id % 3 = ${pair % 3}`,
    `INSERT INTO events VALUES (${writer}, ${pair % 4}, ${amount})`,
    `INSERT INTO odd_events VALUES (${writer}, 1, ${amount})`,
    `UPDATE events SET kind = (kind + 1) % 4 WHERE ${own} AND size % 10 = ${pair % 10}`,
    `DELETE FROM events WHERE ${own} AND size % 10 = ${pair % 10}`,
    `INSERT INTO payments SELECT ${writer}, ${account()}, generate_series(1, 3)`,
    `DELETE FROM payments WHERE ${own} AND account = ${account()}`,
    `INSERT INTO tickets SELECT ${writer}, generate_series(1, ${dice.between(1, 12)})`,
  ]);
}

/** Only one writer is SERIALIZABLE, so that it has nobody but Tidemark to conflict with. */
const ISOLATION_LEVELS = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"];

/** Sends each transaction as one message, since the driver would go on in a new session after a fault. */
export function writer(run: Session, id: number): Actor {
  const gid = `'writer ${id}'`;
  let isInDoubt = false;
  return {
    name: `writer ${id}`,
    pauseMs: 30,
    async step(dice) {
      if (isInDoubt) {
        const prepared = await run(`ROLLBACK; SELECT FROM pg_prepared_xacts WHERE gid = ${gid}`);
        if (prepared.length > 0) await run(`COMMIT PREPARED ${gid}`);
      }
      const statements = dice.times(2, 5, () =>
        dice.oneOf(
          [6, () => change(dice, id)],
          [1, () => `SAVEPOINT s; ${change(dice, id)}; ${dice.pick(["RELEASE", "ROLLBACK TO"])} s`],
          [1, () => `${change(dice, id)}; SELECT pg_sleep(${dice.between(1, 80) / 1000})`],
        ),
      );
      const ending = dice.oneOf(
        [8, () => "COMMIT"],
        [1, () => "ROLLBACK"],
        [1, () => `PREPARE TRANSACTION ${gid}`],
      );
      isInDoubt = true;
      await run(`BEGIN ISOLATION LEVEL ${ISOLATION_LEVELS[id - 1]}; ${statements.join("; ")}; ${ending}`);
      isInDoubt = ending.startsWith("PREPARE");
      return "writes";
    },
  };
}
