import { SILENCE_SECONDS } from "./health";

export interface Bucket {
  id: number;
  /** Seconds since the epoch, like every time here. */
  start: number;
  value: number | null;
}

export interface Timeline {
  x: number[];
  /** A value is null where nothing is known. */
  series: { id: number; name: string; values: (number | null)[] }[];
  span: [number, number];
  /** Where samples are missing. */
  gaps: [number, number][];
}

interface Window {
  from: number;
  now: number;
  /** The first sample that is still kept, inside the range or not. */
  firstEver: number | null;
  bucket: number;
}

const SHORTEST_SPAN = 60;

/** Puts buckets, oldest first, on one axis. A silence gets a point of nulls, so that no line crosses it. */
export function alignSamples(
  subjects: { id: number; name: string }[],
  buckets: Bucket[],
  { from, now, firstEver, bucket }: Window,
): Timeline {
  const starts = [...new Set(buckets.map(({ start }) => start))];
  // A history younger than the range fills the chart, and what came before it is no gap.
  const begins = Math.max(from, firstEver ?? now);
  const x: number[] = [];
  const gaps: Timeline["gaps"] = [];
  let previous = begins;
  for (const start of [...starts, now]) {
    if (start - previous > bucket + SILENCE_SECONDS) {
      gaps.push([previous, start]);
      if (x.length > 0) x.push((previous + start) / 2);
    }
    x.push(start);
    previous = start;
  }
  x.pop();
  const values = new Map(buckets.map(({ id, start, value }) => [`${id} ${start}`, value]));
  return {
    x,
    series: subjects.map((subject) => ({
      ...subject,
      values: x.map((start) => values.get(`${subject.id} ${start}`) ?? null),
    })),
    span: [Math.min(begins, starts[0] ?? now, now - SHORTEST_SPAN), now],
    gaps,
  };
}
