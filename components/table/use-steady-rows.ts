import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { holdPlaces, type Placed } from "./hold-places";

const IN_USE = ":hover, :has(:focus-visible), :has(form)";
const LOOK_AGAIN_MS = 500;

/** Rows keep their places while the pointer, the keyboard's focus or an open edit is in the list. */
export function useSteadyRows<Row, List extends HTMLElement>(
  rows: Row[],
  keyOf: (row: Row) => string | number,
): [RefObject<List | null>, Placed<Row>[]] {
  const list = useRef<List>(null);
  const place = (): Placed<Row>[] => rows.map((row) => ({ key: keyOf(row), row, gone: false }));
  const [{ shown, isHeld }, setState] = useState(() => ({ shown: place(), isHeld: false }));
  const isInUse = (): boolean => list.current?.matches(IN_USE) ?? false;
  const update = useEffectEvent((_rows: Row[]): void => {
    const hold = isInUse();
    setState({ shown: hold ? holdPlaces(shown, place()) : place(), isHeld: hold });
  });
  const releaseIfIdle = useEffectEvent((): void => {
    if (!isInUse()) setState({ shown: place(), isHeld: false });
  });
  useLayoutEffect(() => update(rows), [rows]);
  // No one event says that the list is idle again: a form that closes takes the focus away silently.
  useEffect(() => {
    const timer = isHeld ? setInterval(releaseIfIdle, LOOK_AGAIN_MS) : undefined;
    return () => clearInterval(timer);
  }, [isHeld]);
  return [list, shown];
}
