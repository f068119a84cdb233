import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";

type Props = {
  title: string;
  size?: "wide" | "full";
  onClose: () => void;
  children: ComponentChildren;
};

/** Open for as long as it is rendered. The browser holds the focus in it, and Esc closes it. */
export function Dialog({ title, size, onClose, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={element} class={size} aria-label={title} onCancel={onClose}>
      <div class="row dialog-head">
        <h2 class="grow">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}
