import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { ProblemNotice } from "@/components/ui/tone";
import type { DatabaseStatus } from "@/server/catalog/reads/health";
import { installAction } from "../_actions/catalog";
import { usePublicationConsent } from "./publication-consent";

const OFFERS = {
  missing: {
    title: "Tidemark is not installed in this database",
    text: "Installing adds one schema, tidemark, and changes nothing else. It needs no superuser and no extension, and your tables gain no trigger until you create a view on them.",
    button: "Install",
  },
  outdated: {
    title: "Tidemark's catalog is from another build",
    text: "Installing migrates it in one transaction, and keeps your views, logs and history. Until then this server refreshes and purges nothing, and the logs keep growing.",
    button: "Install the update",
  },
  newer: {
    title: "Tidemark's catalog is newer than this build",
    text: "This server refreshes and purges nothing until you upgrade it.",
    button: undefined,
  },
};

export function InstallOffer({
  database,
  role,
  catalog,
}: DatabaseStatus & { catalog: keyof typeof OFFERS }): ReactNode {
  const { title, text, button } = OFFERS[catalog];
  const install = useAction(installAction);
  const [allowPublication, consent] = usePublicationConsent(install.problem);
  return (
    <section className="card mx-auto mt-8 flex max-w-xl flex-col items-start gap-3 p-6">
      <h1 className="font-semibold text-lg">{title}</h1>
      <p className="wrap-anywhere text-muted">
        Connected to <code className="text-ink">{database}</code> as <code className="text-ink">{role}</code>.
      </p>
      <p>{text}</p>
      <ProblemNotice problem={install.problem} />
      {consent}
      {button && (
        <Button
          needs="admin"
          variant="primary"
          busy={install.isPending}
          onClick={() => install.run({ allowPublication })}
        >
          {button}
        </Button>
      )}
    </section>
  );
}
