import { usePathname } from "next/navigation";
import { toast } from "sonner";
import type { Action } from "@/components/data/job";
import { type ActionState, toastProblem, useAction } from "@/components/data/use-action";
import { useNavigate } from "@/components/ui/link";

interface Built {
  id: number;
  name: string;
  notes?: string[];
}

/** Runs an action that ends in a view with a new id, and goes to its page unless the DBA has moved on by then. */
export function useBuild<Input, Data extends Built>(
  action: Action<Input, Data>,
  verb: string,
): ActionState<Input, Data> {
  const navigate = useNavigate();
  const page = usePathname();
  const isHere = (): boolean => window.location.pathname === page;
  return useAction(action, {
    onDone({ id, name, notes = [] }) {
      const toRead = notes.length > 0 && {
        description: notes.join(" "),
        duration: Infinity,
        closeButton: true,
      };
      toast.success(`${verb} ${name}.`, { ...toRead });
      if (isHere()) navigate(`/views/${id}`);
    },
    onProblem: (problem) => isHere() || toastProblem(problem),
  });
}
