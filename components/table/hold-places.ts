export interface Placed<Row> {
  key: string | number;
  row: Row;
  /** The latest answer no longer has this row. */
  gone: boolean;
}

/** Gives the rows on show their latest values, without moving, adding or removing any. */
export function holdPlaces<Row>(shown: Placed<Row>[], latest: Placed<Row>[]): Placed<Row>[] {
  if (shown.length === 0) return latest;
  const byKey = new Map(latest.map((placed) => [placed.key, placed]));
  return shown.map((placed) => byKey.get(placed.key) ?? { ...placed, gone: true });
}
