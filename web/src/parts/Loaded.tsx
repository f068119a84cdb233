import type { ComponentChildren } from "preact";
import { ErrorNotice } from "./Notice";

export type Read<T> = { data: T | undefined; error: Error | null; refetch: () => unknown };

export const Spinner = () => <div class="loading" role="progressbar" aria-label="Loading" />;

type Props<T> = { read: Read<T>; children: (data: T) => ComponentChildren };

/** A read's answer. One that failed is an error, never an empty or an outdated answer. */
export function Loaded<T>({ read, children }: Props<T>) {
  if (read.error) {
    return (
      <div class="failed">
        <ErrorNotice error={read.error} retry={read.refetch} />
      </div>
    );
  }
  if (read.data === undefined) return <Spinner />;
  return <>{children(read.data)}</>;
}
