import { Card } from "../../parts/Facts";
import { usePaging } from "../../parts/Pager";
import { RecentChanges } from "./Changes";
import { Listed } from "./Lists";

/** What stands beside the list until a memory is chosen. */
export function Welcome() {
  return (
    <div class="welcome">
      <Card title="Open tasks">
        <Listed query={{ open_tasks: true, sort: "importance" }} paging={usePaging(7)} />
      </Card>
      <Card title="Recent changes">
        <RecentChanges paging={usePaging(7)} />
      </Card>
    </div>
  );
}
