import type { ReactNode } from "react";
import { explainViewAction } from "@/app/_actions/views";
import { ExplanationDetail } from "@/app/_parts/explanation";
import { Allowed } from "@/components/data/access";
import { useAnswer } from "@/components/data/use-answer";
import { Link } from "@/components/ui/link";
import { Loaded, Panel } from "@/components/ui/panel";
import { Code, NameLink } from "@/components/ui/values";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";

export function Plan({ view }: { view: ViewDetail }): ReactNode {
  const answer = useAnswer(explainViewAction, { view: view.name }, [
    "plan",
    view.id,
    view.refreshMethod,
    view.realTime,
  ]);
  return (
    <Panel title="Plan">
      <Loaded reading={answer}>{(explanation) => <ExplanationDetail of={explanation} />}</Loaded>
    </Panel>
  );
}

export function Definition({ view }: { view: ViewDetail }): ReactNode {
  const tools = (
    <>
      {view.kind === "maintained" && !view.serves && (
        <Allowed needs="admin">
          <Link href={`/views/${view.id}/query`} className="button">
            Change the query
          </Link>
        </Allowed>
      )}
      {view.isIntact && (
        <Link href={`/graph?${new URLSearchParams({ focus: view.name })}`} className="button">
          Show in the graph
        </Link>
      )}
    </>
  );
  return (
    <Panel title="Definition" tools={tools}>
      <div className="flex flex-col gap-3 p-4">
        <Code label="Query">{view.definition}</Code>
        <p className="flex flex-wrap gap-x-3 text-muted">
          {view.logs.length > 0 ? "Its logs:" : "It reads no log."}
          {view.logs.map(({ id, table }) => (
            <NameLink key={id} href={`/logs/${id}`} name={table} />
          ))}
        </p>
        {view.upstream.length > 0 && (
          <p className="flex flex-wrap gap-x-3 text-muted">
            Upstream:
            {view.upstream.map(({ id, name }) => (
              <NameLink key={id} href={`/views/${id}`} name={name} />
            ))}
          </p>
        )}
      </div>
    </Panel>
  );
}
