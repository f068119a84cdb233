import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { figure } from "../words";
import { IconButton } from "./Button";

export type Paging = {
  offset: number;
  limit: number;
  /** `forced` if the user did not turn: the page that was shown has emptied. */
  onTurn: (offset: number, forced?: boolean) => void;
};

export function Pager({ total, offset, limit, onTurn }: Paging & { total: number }) {
  useEffect(() => {
    if (offset && offset >= total) onTurn(Math.max(0, Math.ceil(total / limit) - 1) * limit, true);
  }, [offset, total]);
  if (total <= limit && !offset) return null;
  const end = Math.min(offset + limit, total);
  return (
    <div class="row pager">
      <span class="grow muted">
        {offset < total ? `${figure(offset + 1)}–${figure(end)}` : "None"} of {figure(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        unavailable={!offset}
        onClick={() => onTurn(Math.max(0, Math.min(offset, total) - limit))}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        unavailable={end >= total}
        onClick={() => onTurn(end)}
      />
    </div>
  );
}

export function usePaging(limit: number): Paging {
  const [offset, onTurn] = useState(0);
  return { offset, limit, onTurn };
}
