import type { Schema } from "../../api/types";
import { Badge, TypeLabel } from "../../parts/Badge";
import { Markdown } from "../../parts/Markdown";

type Shown = Pick<Schema["Rendered"], "title" | "type" | "tier" | "scope" | "tags" | "tree">;

/** A text as gitmem reads it, in short. */
export function Reading({ of: { title, type, tier, scope, tags, tree } }: { of: Shown }) {
  return (
    <div class="stack reading">
      <strong dir="auto">{title}</strong>
      <div class="row wrap meta">
        <TypeLabel type={type} />
        <span>
          {tier} · {scope}
        </span>
        {tags.map((tag) => (
          <Badge>{tag}</Badge>
        ))}
      </div>
      <Markdown tree={tree} title={title} />
    </div>
  );
}
