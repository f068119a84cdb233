import { Activity, HeartPulse, Library, ListChecks, Waypoints } from "lucide-preact";
import { GraphView } from "../views/graph/GraphView";
import { HealthView } from "../views/health/HealthView";
import { MemoriesView } from "../views/memories/MemoriesView";
import { ReviewView } from "../views/review/ReviewView";
import { SessionsView } from "../views/sessions/SessionsView";

export const VIEWS = [
  { path: "/graph", name: "Graph", Icon: Waypoints, View: GraphView },
  { path: "/memories", name: "Memories", Icon: Library, View: MemoriesView },
  { path: "/review", name: "Review", Icon: ListChecks, View: ReviewView },
  { path: "/sessions", name: "Sessions", Icon: Activity, View: SessionsView },
  { path: "/health", name: "Health", Icon: HeartPulse, View: HealthView },
] as const;

export const viewAt = (path: string) => VIEWS.find((view) => view.path === path) ?? VIEWS[0];
