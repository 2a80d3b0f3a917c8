import uPlot from "uplot";

export interface ChartSeries {
  id: string | number;
  name: string;
  /** Null breaks the line. */
  values: (number | null)[];
  href?: string;
}

export interface ChartData {
  /** Seconds since the epoch, or whatever `formatX` counts. */
  x: number[];
  series: ChartSeries[];
  /** The stretch of the x axis to show. */
  span: [number, number];
  /** Stretches of which nothing is known. */
  gaps?: [number, number][];
  /** Moments of a purge. */
  marks?: number[];
  /** A level to compare the series with. */
  target?: number | null;
}

export interface ChartStyle {
  format(value: number): string;
  /** The distances between ticks that read well in this unit. */
  steps?: number[];
  /** Set when x counts something other than time. */
  formatX?(value: number): string;
  bars?: boolean;
}

const HEIGHT = 200;
const WHOLE_STEPS = Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();
const HOUR = 3600;
export const BYTE_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);
export const SECOND_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].concat(
  [1, 2, 6, 12].map((hours) => hours * HOUR),
  WHOLE_STEPS.map((days) => days * 24 * HOUR),
);

export const seriesColour = (index: number): string => `--color-series-${(index % 6) + 1}`;

/** Read at each drawing, so a change between light and dark needs only a redraw. */
const colour =
  (name: string, alpha = "") =>
  (): string =>
    getComputedStyle(document.documentElement).getPropertyValue(name).trim() + alpha;

/** As fine as the distance between ticks, in the browser's own locale. */
function timeFormat(stepSeconds: number): (seconds: number) => string {
  const time = { timeStyle: stepSeconds < 60 ? "medium" : "short" } as const;
  const day = {
    day: "numeric",
    month: "short",
    hour: stepSeconds < 24 * HOUR ? "numeric" : undefined,
  } as const;
  const { format } = new Intl.DateTimeFormat(undefined, stepSeconds < 12 * HOUR ? time : day);
  return (seconds) => format(seconds * 1000);
}

function drawGapsAndTarget(plot: uPlot, { gaps = [], target }: ChartData): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.fillStyle = colour("--color-muted", "26")();
  for (const [from, to] of gaps) {
    const left = plot.valToPos(from, "x", true);
    ctx.fillRect(left, bbox.top, plot.valToPos(to, "x", true) - left, bbox.height);
  }
  if (target) {
    const y = plot.valToPos(target, "y", true);
    Object.assign(ctx, { strokeStyle: colour("--color-bad")(), lineWidth: uPlot.pxRatio });
    ctx.setLineDash([6, 5]);
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
    ctx.stroke();
  }
  ctx.restore();
}

function drawMarks(plot: uPlot, { marks = [], span }: ChartData): void {
  const { ctx, bbox } = plot;
  const size = 4 * uPlot.pxRatio;
  ctx.save();
  ctx.fillStyle = colour("--color-series-2")();
  for (const mark of marks.filter((at) => at >= span[0])) {
    const x = plot.valToPos(mark, "x", true);
    ctx.fill(new Path2D(`M${x - size} ${bbox.top - 2 * size}h${2 * size}l${-size} ${2 * size}z`));
  }
  ctx.restore();
}

/** `current` is asked at each drawing, so that new data needs no new plot. */
export function plotOptions(
  current: () => ChartData,
  { format, steps = WHOLE_STEPS, formatX, bars }: ChartStyle,
  onCursor: (index: number | null) => void,
): Omit<uPlot.Options, "width"> {
  const axis = {
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    stroke: colour("--color-muted"),
    ticks: { show: false },
  };
  const { series } = current();
  const isFilled = bars || series.length === 1;
  return {
    height: HEIGHT,
    padding: [10, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { time: !formatX, range: () => current().span },
      y: { range: (_plot, _min, max) => [0, Math.max(max ?? 0, current().target ?? 0, 1) * 1.1] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 24,
        space: formatX ? 40 : 80,
        ...(formatX && { incrs: WHOLE_STEPS }),
        values: (_plot, ticks, _axis, _space, step) => ticks.map(formatX ?? timeFormat(step)),
      },
      {
        ...axis,
        size: 64,
        incrs: steps,
        grid: { stroke: colour("--color-line"), width: 1 },
        values: (_plot, ticks) => ticks.map((tick) => format(tick)),
      },
    ],
    series: [
      {},
      ...series.map((_series, index) => ({
        stroke: colour(seriesColour(index)),
        fill: isFilled ? colour(seriesColour(index), bars ? "e6" : "1a") : undefined,
        width: bars ? 0 : 1.75,
        paths: bars ? uPlot.paths.bars?.(barShape(index, series.length)) : undefined,
        // A reading between two gaps is no line, so it is drawn as a dot.
        points: {
          show: false,
          size: 5,
          fill: colour(seriesColour(index)),
          filter: (): number[] | null => (bars ? null : loneReadings(current().series[index]?.values ?? [])),
        },
      })),
    ],
    hooks: {
      drawAxes: [(plot) => drawGapsAndTarget(plot, current()), (plot) => drawMarks(plot, current())],
      setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)],
    },
  };
}

/** One series' bars are centred on their x, and two stand either side of it. */
function barShape(index: number, count: number): uPlot.Series.BarsPathBuilderOpts {
  if (count === 1) return { size: [0.7, 24] };
  return { size: [0.35, 12], align: index === 0 ? -1 : 1 };
}

function loneReadings(values: (number | null)[]): number[] {
  const isKnown = (index: number): boolean => typeof values[index] === "number";
  return [...values.keys()].filter((index) => isKnown(index) && !isKnown(index - 1) && !isKnown(index + 1));
}
