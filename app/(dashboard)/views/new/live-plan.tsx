import clsx from "clsx";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useDebounce } from "use-debounce";
import { explainQueryAction } from "@/app/_actions/views";
import { ExplanationDetail } from "@/app/_parts/explanation";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Empty, Panel } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";

const PAUSE_MS = 600;

/** Explains the query at each pause in the typing, one at a time. */
export function LivePlan({ query }: { query: string }): ReactNode {
  const [settled] = useDebounce(query.trim(), PAUSE_MS);
  const { run, input, data, problem, isPending } = useAction(explainQueryAction);
  const explain = useEffectEvent((text: string) => run({ query: text }));
  const isDue = settled !== "" && settled !== input?.query && !isPending;
  useEffect(() => void (isDue && explain(settled)), [isDue, settled]);

  const isEmpty = query.trim() === "";
  const isOld = isPending || input?.query !== query.trim();
  return (
    <Panel
      title="Plan"
      note="Follows the query as you type. It runs nothing and changes nothing."
      tools={
        <Button disabled={isEmpty} busy={isOld && !isEmpty} onClick={() => run({ query: settled })}>
          Explain again
        </Button>
      }
    >
      {isEmpty || (!data && !problem) ? (
        <Empty>
          {isEmpty ? "Write a query to see whether it can refresh fast, and how." : "Explaining…"}
        </Empty>
      ) : (
        <div aria-busy={isOld} className={clsx(isOld && "grayscale")}>
          {data && <ExplanationDetail of={data} />}
          {problem && (
            <div className="p-4">
              <Notice tone="warn" title={problem.message}>
                {problem.hint}
              </Notice>
            </div>
          )}
        </div>
      )}
    </Panel>
  );
}
