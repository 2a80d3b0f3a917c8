import { type ComponentProps, createContext, type ReactNode, use, useState } from "react";
import { Button } from "./button";

type RenderDialog = (close: () => void) => ReactNode;

const OpenDialog = createContext<(render: RenderDialog) => void>(() => undefined);

/** A dialog lives above the lists, so it stays open when the row that opened it goes. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [dialog, setDialog] = useState<ReactNode>();

  function open(render: RenderDialog): void {
    // An action may end after its dialog has gone, and must not close the next one.
    const opened: ReactNode = render(() =>
      setDialog((current) => (current === opened ? undefined : current)),
    );
    setDialog(opened);
  }

  return (
    <OpenDialog value={open}>
      {children}
      {dialog}
    </OpenDialog>
  );
}

/** The dialog keeps the props that it had at the click, so a live update cannot change what it asks. */
export function DialogButton({
  dialog,
  ...rest
}: ComponentProps<typeof Button> & { dialog: RenderDialog }): ReactNode {
  const open = use(OpenDialog);
  return <Button aria-haspopup="dialog" onClick={() => open(dialog)} {...rest} />;
}
