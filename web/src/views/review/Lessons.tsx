import { Check, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { go, here } from "../../address";
import { call } from "../../api/client";
import { useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { report, useWrite } from "../../api/write";
import { Badge } from "../../parts/Badge";
import { Button } from "../../parts/Button";
import { ErrorNotice } from "../../parts/Notice";
import { Pager, usePaging } from "../../parts/Pager";
import { complain } from "../../shell/Toast";
import { figure } from "../../words";
import { LessonRow, type Verdict } from "./LessonRow";

type Lesson = Schema["Lesson"];

const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const VERDICTS: Record<string, Verdict> = { a: "accept", r: "reject" };

/** What `learn` saved and no one has reviewed. It takes no room while there is none. */
export function Lessons() {
  const paging = usePaging(20);
  const { limit, offset } = paging;
  const read = useRead("/api/lessons", { limit, offset }, { keep: true });
  const canWrite = useCanWrite();
  const lessons = read.data?.results ?? [];
  // By revision, so that one which changes after it was ticked is no longer chosen.
  const [ticked, setTicked] = useState<string[]>([]);
  const markOf = ({ id, revision }: Lesson) => `${id} ${revision}`;
  const chosen = lessons.filter((one) => ticked.includes(markOf(one)));
  const list = useRef<HTMLUListElement>(null);
  const rows = () => [...(list.current?.children ?? [])] as HTMLElement[];
  const resumeAt = useRef<number>();
  const write = useWrite(
    ({ verdict, of }: { verdict: Verdict; of: Lesson[] }, op_id) => {
      const revisions = Object.fromEntries(of.map(({ id, revision }) => [id, revision]));
      const body = { ids: Object.keys(revisions), verdict, revisions, op_id };
      return call("post", "/api/lessons/review", { body });
    },
    (written) => report(written),
  );
  useLayoutEffect(() => {
    // The row that had the focus is gone, so the keyboard goes on from the one in its place.
    if (write.isPending || resumeAt.current === undefined) return;
    if (document.activeElement === document.body) {
      (rows()[resumeAt.current] ?? rows().at(-1) ?? document.querySelector("main"))?.focus();
    }
    resumeAt.current = undefined;
  }, [write.isPending, read.data]);

  function decide(verdict: Verdict, of: Lesson[]) {
    if (write.isPending || !of.length) return;
    write.mutateAsync({ verdict, of }).catch(complain);
    resumeAt.current = lessons.indexOf(of[0]!);
  }
  function toggle(lesson: Lesson) {
    const mark = markOf(lesson);
    setTicked((old) => (old.includes(mark) ? old.filter((one) => one !== mark) : [...old, mark]));
  }
  const correct = ({ id }: Lesson) => go(here({ id, pane: "edit" }));

  function onKeyDown(event: KeyboardEvent) {
    const at = rows().findIndex((row) => row.contains(event.target as Node));
    const [lesson, key] = [lessons[at], event.key];
    if (!lesson || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key in STEPS) rows()[at + STEPS[key]!]?.focus();
    // A key that is held down must not decide on rows that were never read.
    else if (!canWrite || event.repeat) return;
    else if (key in VERDICTS) decide(VERDICTS[key]!, chosen.includes(lesson) ? chosen : [lesson]);
    else if (key === "e") correct(lesson);
    else if (key === "x") toggle(lesson);
    else return;
    event.preventDefault();
  }

  if (read.error) return <ErrorNotice error={read.error} retry={read.refetch} />;
  if (!read.data?.total) return null;
  const count = chosen.length ? ` ${chosen.length}` : "";
  const bulk = (verdict: Verdict) => ({
    busy: write.isPending,
    unavailable: !chosen.length,
    onClick: () => decide(verdict, chosen),
  });
  return (
    <section class="stack lessons" aria-label="Learned from sessions">
      <h2 class="row">
        Learned from sessions <Badge tone="info">{figure(read.data.total)}</Badge>
      </h2>
      <div class="card">
        {canWrite && (
          <div class="row wrap card-head">
            <label class="row tick">
              <input
                type="checkbox"
                checked={chosen.length === lessons.length}
                indeterminate={chosen.length > 0 && chosen.length < lessons.length}
                onChange={(event) =>
                  setTicked(event.currentTarget.checked ? lessons.map(markOf) : [])
                }
              />
              Select all {lessons.length} shown
            </label>
            <p class="grow muted small wide-only keys">
              <kbd>j</kbd> <kbd>k</kbd> move · <kbd>a</kbd> accept · <kbd>e</kbd> correct ·{" "}
              <kbd>r</kbd> reject · <kbd>x</kbd> select
            </p>
            <Button icon={X} {...bulk("reject")}>
              Reject{count} selected
            </Button>
            <Button icon={Check} tone="primary" {...bulk("accept")}>
              Accept{count} selected
            </Button>
          </div>
        )}
        <ul class="items" ref={list} onKeyDown={onKeyDown} aria-busy={write.isPending}>
          {lessons.map((lesson) => (
            <LessonRow
              key={lesson.id}
              of={lesson}
              chosen={chosen.includes(lesson)}
              onToggle={() => toggle(lesson)}
              onCorrect={() => correct(lesson)}
              onDecide={(verdict) => decide(verdict, [lesson])}
            />
          ))}
        </ul>
        <Pager total={read.data.total} {...paging} />
      </div>
    </section>
  );
}
