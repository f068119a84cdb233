import { useEffect, useRef } from "preact/hooks";
import { here, useAddress } from "../../address";
import { useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { TypeLabel } from "../../parts/Badge";
import { CopyButton } from "../../parts/Button";
import { Loaded } from "../../parts/Loaded";
import { Actions } from "./Actions";
import { Contents } from "./Contents";
import { useDrafts } from "./editor/draft";
import { Editing } from "./editor/Editing";
import { History } from "./History";
import { States } from "./Standing";

export function Detail({ id }: { id: string }) {
  const read = useRead("/api/detail/{id}", { id });
  const pane = useAddress().searchParams.get("pane");
  const drafts = useDrafts();
  // A read forgets its error while it tries again.
  const error = useRef(read.error);
  if (!read.isFetching) error.current = read.error;
  // The editor stays through a failed read and a move, as it holds a draft.
  const hasText = typeof read.data?.rendered?.text === "string";
  if (useCanWrite() && pane === "edit" && (hasText || drafts.has(id))) {
    return <Editing name={id} read={{ ...read, error: error.current }} />;
  }
  return <Loaded read={read}>{(detail) => <Article detail={detail} />}</Loaded>;
}

function Article({ detail }: { detail: Schema["Detail"] }) {
  const { searchParams, hash } = useAddress();
  const { id, title, type } = (detail.memory ?? detail.rendered)!;
  const inHistory = searchParams.get("pane") === "history" && detail.rendered !== null;
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    // After a link in the text, or a button that is gone, the keyboard goes on from here.
    if (!document.activeElement?.checkVisibility() || document.activeElement === document.body) {
      article.current?.focus({ preventScroll: true });
    }
  }, [detail.memory?.revision]);
  useEffect(() => {
    const headings = article.current?.querySelectorAll<HTMLElement>("[data-anchor]") ?? [];
    const named = (one: HTMLElement) => `#${encodeURI(one.dataset.anchor ?? "")}` === hash;
    [...headings].find(named)?.scrollIntoView();
  }, [hash]);
  return (
    <article class="memory" ref={article} tabIndex={-1} aria-label={title}>
      <div class="row wrap meta">
        <TypeLabel type={type} />
        <States memory={detail.memory} />
      </div>
      <h2 dir="auto">{title}</h2>
      <div class="row memory-id">
        <code>{id}</code>
        <CopyButton text={id} label="Copy the id" />
      </div>
      <Actions detail={detail} />
      {detail.rendered && (
        <nav class="tabs" aria-label="Parts of this memory">
          <a href={here({ pane: null })} aria-current={!inHistory || undefined}>
            Memory
          </a>
          <a href={here({ pane: "history" })} aria-current={inHistory || undefined}>
            History
          </a>
        </nav>
      )}
      {inHistory ? <History detail={detail} /> : <Contents detail={detail} />}
    </article>
  );
}
