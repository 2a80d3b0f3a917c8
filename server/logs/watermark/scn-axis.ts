import type { LogAnalysis, StoneAnalysis } from "./analysis";

export interface StoneSpan {
  stone: StoneAnalysis;
  from: number;
  to: number;
}

export interface ScnAxis {
  from: number;
  to: number;
  /** The stones in use, oldest first. Each begins where the last was sealed. */
  spans: StoneSpan[];
  /** How far along the axis an SCN lies, from 0 to 1. */
  place(scn: number): number;
}

type Scene = Pick<LogAnalysis, "stones" | "watermark" | "currentScn"> & {
  readers: { scn: number | null; counts: boolean }[];
};

/**
 * Stones hold about the same bytes however many commits they took, so each is given the same width, and SCNs
 * are spaced evenly only within one. To scale, a quiet night would squeeze a busy day's stones out of sight.
 */
export function scnAxis({ stones, readers, watermark, currentScn }: Scene): ScnAxis {
  const end = (stone: StoneAnalysis): number => Math.min(stone.sealedScn ?? currentScn, currentScn);
  const used = stones
    .filter(({ state }) => state !== "spare")
    .sort((a, b) => end(a) - end(b) || Number(a.state === "open") - Number(b.state === "open"));
  const counted = readers.flatMap(({ scn, counts }) => (counts && scn !== null ? [scn] : []));
  const lowest = [...counted, ...used.map(end)].reduce((a, b) => Math.min(a, b), watermark);
  const first = used[0];
  // Where the first stone begins is not recorded. Rows that will go lie somewhere before the watermark.
  const share = first ? Math.min(first.rowsToGo / (first.rowsToGo + first.rowsToStay) || 0, 0.9) : 0;
  const firstEnd = first ? end(first) : currentScn;
  const from = lowest - Math.max(((firstEnd - lowest) * share) / (1 - share), firstEnd === lowest ? 1 : 0);
  const spans = used.map((stone, index) => {
    const previous = used[index - 1];
    return { stone, from: previous ? end(previous) : from, to: end(stone) };
  });
  return {
    from,
    to: currentScn,
    spans,
    place(scn) {
      if (scn >= currentScn) return 1;
      const index = spans.findIndex(({ to }) => scn <= to);
      const span = spans[index];
      if (!span) return 1;
      return (index + Math.max(0, (scn - span.from) / (span.to - span.from) || 0)) / spans.length;
    },
  };
}
