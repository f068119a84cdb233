import { useEffect, useRef } from "preact/hooks";
import { here, useAddress } from "../../address";
import { useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { TypeLabel } from "../../parts/Badge";
import { CopyButton } from "../../parts/Button";
import { Loaded } from "../../parts/Loaded";
import { ErrorNotice } from "../../parts/Notice";
import { Actions } from "./Actions";
import { Contents } from "./Contents";
import { Editing } from "./editor/Editing";
import { History } from "./History";
import { States } from "./Standing";

export function Detail({ id }: { id: string }) {
  const read = useRead("/api/detail/{id}", { id });
  const pane = useAddress().searchParams.get("pane");
  // The editor stays through a failed read: it holds a draft.
  if (useCanWrite() && pane === "edit" && typeof read.data?.rendered?.text === "string") {
    return (
      <Editing latest={read.data.rendered} deleted={!read.data.memory}>
        {read.error && <ErrorNotice error={read.error} retry={read.refetch} />}
      </Editing>
    );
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
      {inHistory ? (
        <History id={id} revision={detail.memory?.revision} />
      ) : (
        <Contents detail={detail} />
      )}
    </article>
  );
}
