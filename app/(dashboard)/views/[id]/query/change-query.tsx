"use client";

import { type ReactNode, type SyntheticEvent, useState } from "react";
import { replaceViewAction } from "@/app/_actions/views";
import { Builds } from "@/app/_parts/builds";
import { usePublicationConsent } from "@/app/_parts/publication-consent";
import { QueryField } from "@/app/_parts/query-field";
import { useBuild } from "@/app/_parts/use-build";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/panel";
import { ProblemNotice } from "@/components/ui/tone";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";
import { LivePlan } from "../../new/live-plan";

function QueryForm({ view }: { view: ViewDetail }): ReactNode {
  const [query, setQuery] = useState(view.definition);
  const replace = useBuild(replaceViewAction, "Replaced");
  const [allowPublication, consent] = usePublicationConsent(replace.problem);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    replace.run({ viewId: view.id, typedName: view.name, query, allowPublication });
  }

  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <form onSubmit={submit} className="card flex flex-col gap-4 p-4">
        <QueryField initialText={query} onChange={setQuery} />
        <ProblemNotice problem={replace.problem} />
        {consent}
        {replace.isPending && <Builds />}
        <Button
          needs="admin"
          type="submit"
          variant="primary"
          className="self-end"
          disabled={query === view.definition}
          busy={replace.isPending || replace.data !== undefined}
        >
          Replace
        </Button>
      </form>
      <LivePlan query={query} />
    </div>
  );
}

export function ChangeQuery({ id }: { id: number }): ReactNode {
  const reading = useRead("view", { id });
  return (
    <>
      <PageHeader
        title="Change the query"
        parent={{ href: `/views/${id}`, title: reading.data?.name ?? "View" }}
        note="The new view is built alongside and swapped in, so readers see no gap. It keeps its settings, grants and history."
      />
      <Loaded reading={reading}>{(view) => <QueryForm view={view} />}</Loaded>
    </>
  );
}
