import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { isNewestSample } from "./rankings";
import { alignSamples, type Bucket, type Timeline } from "./timeline";

const HOUR = 3600;
const DAY = 24 * HOUR;

/** In seconds. No bucket is finer than the samples that are still kept at the far end of its range. */
export const RANGES = {
  "15m": { length: 900, bucket: 2 },
  "1h": { length: HOUR, bucket: 20 },
  "24h": { length: DAY, bucket: 600 },
  "7d": { length: 7 * DAY, bucket: HOUR },
  "30d": { length: 30 * DAY, bucket: 4 * HOUR },
};

const LOGS = {
  samples: sql`(SELECT log_id AS id, * FROM tidemark.log_samples)`,
  subjects: sql`(SELECT id, tidemark.log_name(id) AS name FROM tidemark.mlogs)`,
};
const VIEWS = {
  samples: sql`(SELECT view_id AS id, * FROM tidemark.view_samples)`,
  subjects: sql`(SELECT id, tidemark.view_name(id) AS name FROM tidemark.mviews)`,
};
export const MEASURES = {
  "log-bytes": { ...LOGS, value: sql`bytes` },
  "log-rows": { ...LOGS, value: sql`row_count` },
  "view-lag": { ...VIEWS, value: sql`lag_seconds` },
};

export interface SeriesRequest {
  measure: keyof typeof MEASURES;
  range: keyof typeof RANGES;
  /** One log or view; without it, the worst few. */
  id?: number;
}

export interface SampleSeries extends Timeline {
  measure: SeriesRequest["measure"];
  /** How many logs or views there are to choose from. */
  total: number;
  /** When one log was purged, at most once a bucket. */
  marks: number[];
}

const SERIES_SHOWN = 6;

const CANDIDATES = 50;

/** Chosen by the newest samples alone, so that the cost does not grow with the range. Their recent peaks keep the choice steady. */
function worstFew({ samples, subjects, value }: (typeof MEASURES)[SeriesRequest["measure"]]): SQL {
  return sql`ARRAY(
    SELECT id FROM (SELECT id, sampled_at FROM ${samples} AS s WHERE ${isNewestSample(samples)}
                    ORDER BY ${value} DESC NULLS LAST, id LIMIT ${CANDIDATES}::integer) AS candidate
    WHERE EXISTS (SELECT FROM ${subjects} AS existing WHERE existing.id = candidate.id)
    ORDER BY (SELECT max(${value}) FROM ${samples} AS s
              WHERE s.id = candidate.id AND s.sampled_at >= candidate.sampled_at - interval '2 minutes') DESC NULLS LAST, id
    LIMIT ${SERIES_SHOWN}::integer)`;
}

/** The ledger has the latest purge before a sample does. */
async function readPurgeTimes(db: Executor, logId: number, range: SeriesRequest["range"]): Promise<number[]> {
  const { length, bucket } = RANGES[range];
  const since = sql`now() - make_interval(secs => ${length}::integer)`;
  const purges = await queryRows<{ at: number }>(
    db,
    sql`SELECT max(at) AS at FROM (
          SELECT purged_at FROM tidemark.log_samples WHERE log_id = ${logId}::integer AND sampled_at >= ${since}
          UNION SELECT last_purge_date FROM tidemark.mlogs WHERE id = ${logId}::integer AND last_purge_rows > 0
        ) AS purges, extract(epoch FROM purged_at) AS at
        WHERE purged_at >= ${since} GROUP BY floor(at / ${bucket}::integer) ORDER BY 1`,
  );
  return purges.map(({ at }) => at);
}

/** Each bucket holds its peak, so a spike shows in every range. */
export async function readSeries(db: Executor, { measure, range, id }: SeriesRequest): Promise<SampleSeries> {
  const { samples, subjects, value } = MEASURES[measure];
  const { length, bucket } = RANGES[range];
  const chosen = await queryRows<{ id: number; name: string }>(
    db,
    sql`SELECT id, name FROM ${subjects} AS subject
        WHERE id = ANY (${id === undefined ? worstFew(MEASURES[measure]) : sql`ARRAY[${id}::integer]`}) ORDER BY id`,
  );
  const ids = sql`${`{${chosen.map((subject) => subject.id)}}`}::integer[]`;
  const { now, total, firstEver } = await queryRow<{ now: number; total: number; firstEver: number | null }>(
    db,
    sql`SELECT extract(epoch FROM now()) AS now, count(*) AS total,
               (SELECT extract(epoch FROM min((SELECT min(sampled_at) FROM ${samples} AS s WHERE s.id = chosen.id)))
                FROM unnest(${ids}) AS chosen (id)) AS "firstEver"
        FROM ${subjects} AS subject`,
  );
  const buckets = await queryRows<Bucket>(
    db,
    sql`SELECT id, max(${value}) AS value,
               extract(epoch FROM date_bin(make_interval(secs => ${bucket}::integer), sampled_at, 'epoch')) AS start
        FROM ${samples} AS s
        WHERE id = ANY (${ids}) AND sampled_at BETWEEN now() - make_interval(secs => ${length}::integer) AND clock_timestamp()
        GROUP BY id, start ORDER BY start`,
  );
  const marks = id !== undefined && samples === LOGS.samples ? await readPurgeTimes(db, id, range) : [];
  return {
    measure,
    total,
    marks,
    ...alignSamples(chosen, buckets, { from: now - length, now, firstEver, bucket }),
  };
}
