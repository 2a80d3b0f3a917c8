import type { ReactNode } from "react";
import { Chart } from "@/components/charts/chart";
import type { ChartData, ChartStyle } from "@/components/charts/plot-options";
import { useRead } from "@/components/data/use-read";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { formatCount, formatMs } from "@/server/catalog/reads/format";
import type { RoundLog } from "@/server/maintenance/rounds/round-log";
import { SUBJECTS } from "./task-summary";

type Figure = "costMs" | "prepareCostMs" | "purgeCostMs" | "fetchedViews" | "purgedViews" | "purgedRows";

interface RoundChart extends ChartStyle {
  title: string;
  note: string;
  figures: Partial<Record<Figure, string>>;
}

const charts = (subjects: string): RoundChart[] => [
  {
    title: "Cost",
    note: "The total includes the pauses between ticks.",
    figures: { costMs: "Total", purgeCostMs: "Purge", prepareCostMs: "Prepare" },
    format: formatMs,
  },
  {
    title: "Fetch counts",
    note: `${subjects} that each round visited.`,
    figures: { fetchedViews: `${subjects} fetched`, purgedViews: `${subjects} finished` },
    format: formatCount,
    bars: true,
  },
  {
    title: "Purge counts",
    note: "Rows that each round removed.",
    figures: { purgedRows: "Rows purged" },
    format: formatCount,
    bars: true,
  },
];

function chartData(rounds: RoundLog[], { figures }: RoundChart): ChartData {
  const x = rounds.map(({ round }) => round);
  return {
    x,
    span: [Math.min(...x) - 0.5, Math.max(...x) + 0.5],
    series: Object.entries(figures).map(([id, name]) => ({
      id,
      name,
      values: rounds.map((round) => round[id as Figure]),
    })),
  };
}

export function RoundCharts({ task }: { task: RoundLog["task"] }): ReactNode {
  const reading = useRead("recent-rounds", { task });
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      {charts(SUBJECTS[task]).map((chart) => (
        <Panel key={chart.title} title={chart.title} note={chart.note}>
          <Loaded reading={reading}>
            {(rounds) =>
              rounds.length === 0 ? (
                <Empty>No round has finished yet.</Empty>
              ) : (
                <Chart
                  label={`${chart.title} chart`}
                  data={chartData(rounds, chart)}
                  formatX={String}
                  format={chart.format}
                  bars={chart.bars}
                />
              )
            }
          </Loaded>
        </Panel>
      ))}
    </div>
  );
}
