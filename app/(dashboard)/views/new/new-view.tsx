"use client";

import { type ReactNode, type SyntheticEvent, useState } from "react";
import { createViewAction } from "@/app/_actions/views";
import { Builds } from "@/app/_parts/builds";
import { usePublicationConsent } from "@/app/_parts/publication-consent";
import { scheduleOf } from "@/app/_parts/schedule/fields";
import { useBuild } from "@/app/_parts/use-build";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { ProblemNotice } from "@/components/ui/tone";
import { type Draft, DraftFields, EMPTY_DRAFT } from "./draft-fields";
import { LivePlan } from "./live-plan";

export function NewView(): ReactNode {
  const [draft, setDraft] = useState<Draft>(EMPTY_DRAFT);
  const create = useBuild(createViewAction, "Created");
  const [allowPublication, consent] = usePublicationConsent(create.problem);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    const { schedule, index, unique, log, ...view } = draft;
    create.run({
      ...view,
      log: log && view.refresh !== "complete" ? log : undefined,
      ...scheduleOf(schedule),
      indexes: index.trim() ? [index] : [],
      uniqueIndexes: unique.trim() ? [unique] : [],
      allowPublication,
    });
  }

  return (
    <>
      <PageHeader title="New view" parent={{ href: "/views", title: "Views" }} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <form onSubmit={submit} className="card flex flex-col gap-4 p-4">
          <DraftFields
            draft={draft}
            onChange={(change) => setDraft((current) => ({ ...current, ...change }))}
          />
          <ProblemNotice problem={create.problem} />
          {consent}
          {create.isPending && <Builds />}
          <div className="flex items-center justify-end gap-2">
            <p role="status" className="mr-auto text-muted">
              {create.isPending && "Creating the view and running its query…"}
            </p>
            <Button
              needs="admin"
              type="submit"
              variant="primary"
              busy={create.isPending || create.data !== undefined}
            >
              Create
            </Button>
          </div>
        </form>
        <LivePlan query={draft.query} />
      </div>
    </>
  );
}
