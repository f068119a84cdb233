import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";
import { useEffect, useState } from "preact/hooks";
import { complain } from "../shell/Toast";

export type ButtonProps = ComponentProps<"button"> & {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
  /** Unlike `disabled`, it keeps the keyboard's focus. */
  unavailable?: boolean;
  /** Unavailable while something is under way, which a spinner shows. */
  busy?: boolean;
};

export function Button(props: ButtonProps) {
  const { icon: Icon, tone, unavailable, busy, children, onClick, ...rest } = props;
  const isOff = busy || unavailable;
  return (
    <button
      type="button"
      class={`button ${tone ?? ""}`}
      aria-disabled={isOff || undefined}
      onClick={isOff ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && (busy ? <LoaderCircle /> : <Icon />)}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button class="button quiet square" aria-label={label} title={label} {...rest} />;
}

export function CopyButton({
  text,
  label,
  icon = Copy,
}: {
  text: string;
  label: string;
  icon?: LucideIcon;
}) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 1500) : 0;
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      icon={copied ? Check : icon}
      label={copied ? "Copied" : label}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true), complain)}
    />
  );
}
