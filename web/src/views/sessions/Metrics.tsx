import type { Schema } from "../../api/types";

const percent = (rate: number | null) => (rate === null ? null : `${Math.round(rate * 100)}%`);

export function Metrics({ of }: { of: Schema["Metrics"] }) {
  const metrics = [
    ["Memory reuse", percent(of.memory_reuse_rate), "sessions that recalled, then wrote"],
    ["Grounded cases", of.grounded_case_count, "memories that a run backs"],
    ["Fragile steps", percent(of.fragile_step_rate), "runs that disagreed on the same code"],
    ["Critic rejections", percent(of.critic_rejection_rate), "runs and reviews that rejected"],
    ["Dead clicks caught", percent(of.dead_click_catch_rate), "citations that led nowhere"],
  ];
  return (
    <dl class="metrics" tabIndex={0}>
      {metrics.map(([name, value, meaning]) => (
        <div class="card">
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
  );
}
