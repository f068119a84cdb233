import { useRead } from "../../api/read";
import { Loaded } from "../../parts/Loaded";
import { Agents } from "./Agents";
import { CodeRoots } from "./CodeRoots";
import { Embeddings } from "./Embeddings";
import { Faults } from "./Faults";
import { Index } from "./Index";
import { Problems } from "./Problems";
import { Sharing } from "./Sharing";

export function HealthView() {
  const status = useRead("/api/status", {}, { everySeconds: 15 });
  return (
    <div class="page health">
      <div class="whole">
        <Loaded read={status}>{({ faults }) => <Faults of={faults} />}</Loaded>
      </div>
      <div class="stack">
        {status.data && !status.error && (
          <>
            <Index status={status.data} checked={status.dataUpdatedAt} />
            <Sharing status={status.data} />
            <Embeddings of={status.data.embeddings} />
          </>
        )}
      </div>
      <div class="stack">
        <Agents />
        <Problems />
        <CodeRoots />
      </div>
    </div>
  );
}
