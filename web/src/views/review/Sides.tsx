import { Check, Trash2 } from "lucide-preact";
import { call } from "../../api/client";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { marked } from "../../parts/Diff";
import { Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Decide } from "../memories/Deciding";

type Side = Schema["Side"];

/** What each side of a merge wrote where they disagree. */
export function Sides({ id }: { id: string }) {
  const read = useRead("/api/sides/{id}", { id });
  const detail = useRead("/api/detail/{id}", { id }).data;
  return (
    <Loaded read={read}>
      {({ results, edited }) =>
        results.length ? (
          <>
            <div class="exhibits sides">
              {results.map((side, at) => (
                <OneSide side={side} other={results[1 - at]!} about={edited ? undefined : detail} />
              ))}
            </div>
            {edited && (
              <p class="card-body muted">
                These lines were edited after the merge, so choosing a side would undo that.
              </p>
            )}
          </>
        ) : (
          <p class="card-body muted">
            This clone's history does not tell the two sides apart. Edit the memory until it is
            right.
          </p>
        )
      }
    </Loaded>
  );
}

function OneSide({ side, other, about }: { side: Side; other: Side; about?: Schema["Detail"] }) {
  const authors = side.authors.join(" and ") || "Someone";
  return (
    <div class="stack exhibit" role="group" aria-label={`The side of ${authors}`}>
      <div>
        <strong>{authors}</strong>{" "}
        <span class="muted small">{side.time && <Time of={side.time} />}</span>
      </div>
      {side.deleted && <p>Deleted the memory.</p>}
      {other.deleted && <p>Changed it, as shown above.</p>}
      {side.parts.map(({ part, value }, at) => (
        <div class="contested" dir="auto" tabIndex={0}>
          {part !== "text" && <span class="muted">{part}: </span>}
          {value === null ? (
            <em class="muted">removed</em>
          ) : (
            marked(value, other.parts[at]?.value ?? undefined)
          )}
        </div>
      ))}
      {about && (
        <Decide
          label={side.deleted ? "Delete it" : "Keep this side"}
          icon={side.deleted ? Trash2 : Check}
          about={about}
          send={({ id, intent }) =>
            call("post", "/api/sides/{id}", { id, body: { side: side.side, ...intent } })
          }
          ask={{
            title: side.deleted ? "Delete this memory?" : `Keep the side of ${authors}`,
            explanation: side.deleted
              ? "It leaves the store, with the other side's change. History keeps its text."
              : "Only what is in conflict changes. What merged cleanly or was edited since stays, and history keeps the other side.",
            destroys: side.deleted,
          }}
        />
      )}
    </div>
  );
}
