import type { Schema } from "../../api/types";
import { Card } from "../../parts/Facts";

const percent = (rate: number | null) => (rate === null ? null : `${Math.round(rate * 100)}%`);

export function Metrics({ of }: { of: Schema["Metrics"] }) {
  const metrics = [
    ["Read before saving", percent(of.memory_reuse_rate), "of the sessions that saved"],
    ["Backed by a run", of.grounded_case_count, "memories whose check has passed"],
    ["Flaky runs", percent(of.fragile_step_rate), "both pass and fail on the same code"],
    ["Failed or disputed", percent(of.critic_rejection_rate), "of all runs and reviews"],
    ["Cited code gone", percent(of.dead_click_catch_rate), "of the citations checked here"],
  ];
  return (
    <Card title="In the whole store">
      <dl class="metrics">
        {metrics.map(([name, value, meaning]) => (
          <div>
            <dt>{name}</dt>
            <dd>
              {value ?? (
                <span class="muted" title="There is nothing to count yet">
                  –
                </span>
              )}
            </dd>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
