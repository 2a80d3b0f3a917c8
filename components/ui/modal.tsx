import clsx from "clsx";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";

interface ModalProps {
  title: string;
  description: string;
  /** For a table or a plan. */
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Modal({ title, description, wide, onClose, children }: ModalProps): ReactNode {
  // Radix gives the focus back only to a trigger of its own, and these dialogs are opened from elsewhere.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-20 overflow-y-auto bg-black/50 p-4">
          <Dialog.Content
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx(
              "card mx-auto mt-[8vh] flex flex-col gap-4 p-5 shadow-xl outline-none",
              wide ? "max-w-3xl" : "max-w-xl",
            )}
          >
            <header>
              <Dialog.Title className="wrap-anywhere font-semibold text-base">{title}</Dialog.Title>
              <Dialog.Description className="mt-1 text-muted">{description}</Dialog.Description>
            </header>
            {children}
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
