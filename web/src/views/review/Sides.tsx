import { useRead } from "../../api/read";
import { Diff } from "../../parts/Diff";
import { Loaded } from "../../parts/Loaded";
import { RestoreVersion } from "../memories/History";

type Subject = { id: string; revision: string };

/** Where the two sides of the merge differed. A merge by `git pull` names no sides. */
export function Sides(subject: Subject) {
  const read = useRead("/api/log", { id: subject.id });
  return (
    <Loaded read={read}>
      {({ results }) => {
        // A merge's reason names each file of which it kept two versions.
        const merge = results.find(
          ({ action, reason }) => action === "sync" && reason?.includes(`${subject.id}.`),
        )?.commit;
        return merge && <Parents {...subject} merge={merge} />;
      }}
    </Loaded>
  );
}

function Parents({ id, revision, merge }: Subject & { merge: string }) {
  const [from, to] = [`${merge}^1`, `${merge}^2`];
  const read = useRead("/api/diff/{id}", { id, from, to });
  const sides = [
    { name: "The clone that synced", at: from, only: "removed" },
    { name: "The remote", at: to, only: "added" },
  ] as const;
  return (
    <Loaded read={read}>
      {({ diff }) => (
        <div class="sides">
          {sides.map(({ name, at, only }) => (
            <div class="stack" role="group" aria-label={name}>
              <strong>{name}</strong>
              <Diff unified={diff} only={only} />
              <RestoreVersion
                {...{ id, revision, at }}
                label="Keep this side"
                explanation="The memory becomes what this side had before the merge. History keeps the other side, and any later change."
              />
            </div>
          ))}
        </div>
      )}
    </Loaded>
  );
}
