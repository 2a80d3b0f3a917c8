import type { ReactNode } from "react";
import { Chart } from "@/components/charts/chart";
import { BYTE_STEPS, type ChartStyle, SECOND_STEPS } from "@/components/charts/plot-options";
import { useRead } from "@/components/data/use-read";
import { useChoice } from "@/components/table/use-listing";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { formatBytes, formatCount, formatSeconds } from "@/server/catalog/reads/format";
import type { SeriesRequest } from "@/server/catalog/reads/series";

type Range = SeriesRequest["range"];

const STYLES: Record<SeriesRequest["measure"], ChartStyle & { page: string }> = {
  "log-bytes": { page: "logs", format: formatBytes, steps: BYTE_STEPS },
  "log-rows": { page: "logs", format: formatCount },
  "view-lag": { page: "views", format: formatSeconds, steps: SECOND_STEPS },
};

export function useRange(): [Range, ReactNode] {
  return useChoice<Range>("range", "Time range", {
    "15m": "15m",
    "1h": "1h",
    "24h": "24h",
    "7d": "7d",
    "30d": "30d",
  });
}

interface SampleChartProps extends SeriesRequest {
  title: string;
  note: string;
  tools?: ReactNode;
  target?: number | null;
}

function SampleChart({ title, note, tools, target, ...request }: SampleChartProps): ReactNode {
  const reading = useRead("series", request);
  const { page } = STYLES[request.measure];
  const isOne = request.id !== undefined;
  const { series = [], total = 0 } = reading.data ?? {};
  const isFew = !isOne && series.length > 0 && series.length < total;
  return (
    <Panel
      title={title}
      note={isFew ? `${note} The worst ${series.length} of ${formatCount(total)} ${page}.` : note}
      tools={tools}
    >
      <Loaded reading={reading}>
        {(data) =>
          data.x.length === 0 ? (
            <Empty>
              {total === 0 ? `There are no ${page} yet.` : "No samples were taken in this range."}
            </Empty>
          ) : (
            <Chart
              key={data.measure}
              label={`${title} chart`}
              data={{
                ...data,
                target,
                series: series.map((one) => ({ ...one, href: isOne ? undefined : `/${page}/${one.id}` })),
              }}
              {...STYLES[data.measure]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}

type Subject = Pick<SampleChartProps, "range" | "id" | "tools" | "target">;

export function GrowthChart({ tools, ...subject }: Subject): ReactNode {
  const [unit, unitChoice] = useChoice("unit", "Unit", { bytes: "Size", rows: "Rows" });
  return (
    <SampleChart
      title="Log growth"
      note={
        unit === "rows" ? "An update writes two rows." : "On disk, with space that vacuum has yet to reuse."
      }
      measure={`log-${unit}`}
      tools={
        <>
          {unitChoice}
          {tools}
        </>
      }
      {...subject}
    />
  );
}

export function LagChart(subject: Subject): ReactNode {
  return (
    <SampleChart
      title="View lag"
      note="The age of the oldest unread change."
      measure="view-lag"
      {...subject}
    />
  );
}
