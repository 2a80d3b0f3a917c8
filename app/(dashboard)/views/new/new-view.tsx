"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { toast } from "sonner";
import { createViewAction, explainQueryAction } from "@/app/_actions/views";
import { ExplanationDetail } from "@/app/_parts/explanation";
import { usePublicationConsent } from "@/app/_parts/publication-consent";
import { toastProblem, useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { ProblemNotice } from "@/components/ui/tone";
import { type Draft, DraftFields, EMPTY_DRAFT } from "./draft-fields";

export function NewView(): ReactNode {
  const router = useRouter();
  const [draft, setDraft] = useState<Draft>(EMPTY_DRAFT);
  const explain = useAction(explainQueryAction);
  const create = useAction(createViewAction, {
    onDone({ id, name }) {
      toast.success(`Created ${name}.`);
      // A long first refresh may end after the DBA has moved on.
      if (window.location.pathname === "/views/new") router.push(`/views/${id}`);
    },
    onProblem(problem) {
      if (window.location.pathname !== "/views/new") toastProblem(problem);
    },
  });
  const [allowPublication, consent] = usePublicationConsent(create.problem);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    const { onDemand, targetLag, log, ...view } = draft;
    create.run({
      ...view,
      log: log && view.refresh !== "complete" ? log : undefined,
      targetLag: onDemand ? null : targetLag.trim() || undefined,
      allowPublication,
    });
  }

  const isExplained = explain.input !== undefined;
  return (
    <>
      <PageHeader title="New view" parent={{ href: "/views", title: "Views" }} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <form onSubmit={submit} className="card flex flex-col gap-4 p-4">
          <DraftFields draft={draft} onChange={(change) => setDraft({ ...draft, ...change })} />
          <ProblemNotice problem={create.problem} />
          {consent}
          <div className="flex items-center justify-end gap-2">
            <p role="status" className="mr-auto text-muted">
              {create.isPending && "Creating the view and running its query…"}
            </p>
            <Button busy={explain.isPending} onClick={() => explain.run({ query: draft.query })}>
              Explain
            </Button>
            <Button type="submit" variant="primary" busy={create.isPending || create.data !== undefined}>
              Create
            </Button>
          </div>
        </form>
        <Panel
          title="Plan"
          note={
            isExplained &&
            explain.input?.query !== draft.query &&
            "The query has changed since this was explained."
          }
        >
          {isExplained ? (
            <Loaded reading={explain}>{(explanation) => <ExplanationDetail of={explanation} />}</Loaded>
          ) : (
            <Empty>Explain shows whether the query can refresh fast, and how. It changes nothing.</Empty>
          )}
        </Panel>
      </div>
    </>
  );
}
