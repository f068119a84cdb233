import type { ComponentChildren } from "preact";
import { useTypeColours } from "../colours";
import { spaced } from "../words";

export type Tone = "good" | "warning" | "danger" | "info" | "plain";

const TONES: Record<string, Tone> = {
  "human-reviewed": "good",
  "machine-confirmed": "good",
  "indexed-source": "info",
  fresh: "good",
  moved: "info",
  changed: "warning",
  gone: "danger",
  stale: "warning",
  retired: "warning",
  superseded: "warning",
  expired: "warning",
  obsolete: "warning",
  disputed: "danger",
  deleted: "danger",
  warning: "warning",
  error: "danger",
  running: "info",
  done: "good",
  failed: "danger",
  interrupted: "warning",
  passed: "good",
  fragile: "warning",
  live: "good",
  "seen working": "good",
  configured: "info",
  incomplete: "warning",
};

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** One of the server's words for a state, in the colour that it has everywhere. */
export const State = ({ of }: { of: string }) => (
  <Badge tone={TONES[of]}>{of === "elsewhere" ? "on another branch" : spaced(of)}</Badge>
);

export const Dot = ({ colour }: { colour: string }) => (
  <span class="dot" style={{ color: colour }} />
);

export const TypeDot = ({ type }: { type: string }) => <Dot colour={useTypeColours()(type)} />;

export const TypeLabel = ({ type }: { type: string }) => (
  <span class="type-label">
    <TypeDot type={type} />
    {type}
  </span>
);
