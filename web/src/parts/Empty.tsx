import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

type Props = { icon: LucideIcon; title: string; children?: ComponentChildren };

export function Empty({ icon: Icon, title, children }: Props) {
  return (
    <div class="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
