// Light or dark, and whether things may move: the system decides until the user does.

import { Cell } from "./cell";

export type Theme = "light" | "dark";

function following(query: string) {
  const media = matchMedia(query);
  const cell = new Cell(media.matches);
  media.addEventListener("change", () => cell.set(media.matches));
  return cell;
}

const systemIsDark = following("(prefers-color-scheme: dark)");
const chosen = new Cell(localStorage.getItem("theme") as Theme | null);

export const reducedMotion = following("(prefers-reduced-motion: reduce)");

export function useTheme(): Theme {
  const system = systemIsDark.use() ? "dark" : "light";
  return chosen.use() ?? system;
}

export function chooseTheme(theme: Theme) {
  localStorage.setItem("theme", theme);
  chosen.set(theme);
}
