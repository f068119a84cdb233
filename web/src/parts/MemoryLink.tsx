import { toMemory } from "../address";
import { TypeDot } from "./Badge";

type Props = { id: string; label?: { title: string; type: string } };

export function MemoryLink({ id, label }: Props) {
  return (
    <a class="memory-link" href={toMemory(id)} title={id}>
      {label && <TypeDot type={label.type} />}
      {label?.title ?? id}
    </a>
  );
}

/** The first few of many. */
export function MemoryLinks({ ids, most = 4 }: { ids: string[]; most?: number }) {
  return (
    <span class="row wrap ids">
      {ids.slice(0, most).map((id) => (
        <MemoryLink key={id} id={id} />
      ))}
      {ids.length > most && <span class="muted">and {ids.length - most} more</span>}
    </span>
  );
}
