import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ExportName } from "@/server/catalog/reads/export";
import type { ReadInput } from "@/server/catalog/reads/registry";
import { useAccess } from "../data/access";
import { apiPath, getFile, toProblem } from "../data/request";
import { toastProblem } from "../data/use-action";
import { Button } from "../ui/button";

interface ExportButtonProps<Name extends ExportName> {
  list: Name;
  input: ReadInput<Name>;
}

function save(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Not a plain link, since a browser does not show why a download was refused. */
export function ExportButton<Name extends ExportName>({ list, input }: ExportButtonProps<Name>): ReactNode {
  const { database, databases } = useAccess();
  const { mutate, isPending } = useMutation({
    mutationFn: () => getFile(apiPath("export", { list, ...input }, database)),
    onSuccess: (file) => save(file, `${databases.length > 1 ? database : "tidemark"}-${list}.csv`),
    onError: (error) => toastProblem(toProblem(error)),
  });
  return (
    <Button aria-label="Export CSV" busy={isPending} onClick={() => mutate()}>
      CSV
    </Button>
  );
}
