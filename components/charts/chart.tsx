import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { Legend } from "./legend";
import { type ChartData, type ChartStyle, plotOptions } from "./plot-options";

interface ChartProps extends ChartStyle {
  label: string;
  data: ChartData;
}

const aligned = ({ x, series }: ChartData): uPlot.AlignedData => [x, ...series.map(({ values }) => values)];

export function Chart({ label, data, ...style }: ChartProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const latest = useRef(data);
  const [cursor, setCursor] = useState<number | null>(null);

  useEffect(() => {
    latest.current = data;
    if (plot.current?.series.length === data.series.length + 1) plot.current.setData(aligned(data));
  }, [data]);

  const create = useEffectEvent((element: HTMLElement, _seriesCount: number): uPlot => {
    const options = plotOptions(() => latest.current, style, setCursor);
    return new uPlot({ ...options, width: element.clientWidth }, aligned(data), element);
  });

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const created = create(element, data.series.length);
    plot.current = created;
    const fit = (): void => created.setSize({ width: element.clientWidth, height: created.height });
    const resizing = new ResizeObserver(fit);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    resizing.observe(element);
    scheme.addEventListener("change", fit);
    return () => {
      resizing.disconnect();
      scheme.removeEventListener("change", fit);
      created.destroy();
    };
  }, [data.series.length]);

  return (
    <div className="px-2 pt-2 pb-3">
      <div ref={frame} role="img" aria-label={label} className="h-50 overflow-hidden" />
      <Legend data={data} cursor={cursor} {...style} />
    </div>
  );
}
