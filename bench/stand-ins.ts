import { sql } from "drizzle-orm";
import type { Database } from "../server/database/connect";
import { createView } from "../server/views/create";

export const VIEWS_PER_TABLE = 25;

/** Copies a view's catalog rows and all that Tidemark looks at to judge it. The copies' plans do nothing. */
const copyView = (model: number, first: number): string => `DO $$
DECLARE
  view tidemark.mviews := (SELECT v FROM tidemark.mviews v WHERE id = ${model});
  state tidemark.mview_states := (SELECT s FROM tidemark.mview_states s WHERE view_id = ${model});
  stored text := (SELECT string_agg(attname, ', ') FROM pg_attribute
                  WHERE attrelid = 'tidemark.mviews'::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '');
  way text;
BEGIN
  FOR number IN ${first + 1}..${first + VIEWS_PER_TABLE - 1} LOOP
    view.id := nextval(pg_get_serial_sequence('tidemark.mviews', 'id'));
    view.created_name := 'public.report_' || number;
    EXECUTE format('CREATE VIEW tidemark.v%1$s_definition AS %2$s;
                    CREATE TABLE tidemark.v%1$s_result (LIKE tidemark.v${model}_result);
                    CREATE VIEW %3$s AS SELECT o1 AS shop, o2 AS amount FROM tidemark.v%1$s_result',
                   view.id, view.query, view.created_name);
    FOREACH way IN ARRAY '{fast,rebuild,refill}'::text[] LOOP
      EXECUTE format('CREATE VIEW tidemark.v%1$s_%2$s AS SELECT;
                      CREATE RULE run AS ON INSERT TO tidemark.v%1$s_%2$s DO INSTEAD NOTHING', view.id, way);
    END LOOP;
    view.relation := view.created_name::regclass;
    view.target_lag := CASE WHEN number % 10 > 0 THEN interval '1 day' END;
    state.view_id := view.id;
    EXECUTE format('INSERT INTO tidemark.mviews (%1$s) OVERRIDING SYSTEM VALUE SELECT %1$s FROM (SELECT ($1).*) AS copy', stored) USING view;
    INSERT INTO tidemark.mview_states SELECT state.*;
    INSERT INTO tidemark.mlog_readers (log_id, view_id, columns)
    SELECT log_id, view.id, columns FROM tidemark.mlog_readers WHERE view_id = ${model};
  END LOOP;
END $$`;

/**
 * Adds views `from` to `to`, 25 on each table, to be looked at and never refreshed. Compiling thousands would take
 * far longer than measuring them, so each table has one real view and the rest are stand-ins.
 */
export async function addStandIns(db: Database, from: number, to: number): Promise<void> {
  for (let first = from; first <= to; first += VIEWS_PER_TABLE) {
    const table = `sales_${Math.ceil(first / VIEWS_PER_TABLE)}`;
    await db.execute(sql.raw(`CREATE TABLE ${table} (shop integer, amount integer)`));
    const query = `SELECT shop, amount FROM ${table} WHERE shop = 1`;
    const { id } = await createView(db, { name: `report_${first}`, query, targetLag: "1 day" });
    await db.execute(sql.raw(copyView(id, first)));
  }
}
