// The server chooses the colours, so that the page and an exported drawing agree.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Schema } from "./api/types";

export const NEUTRAL = "#8a94a6";

export const NO_COLOURS: Schema["Palette"] = { types: {}, relations: {} };
export const Palette = createContext(NO_COLOURS);

export const pick = (colours: Record<string, string>, name: string) =>
  Object.hasOwn(colours, name.toLowerCase()) ? colours[name.toLowerCase()]! : NEUTRAL;

export function useTypeColours() {
  const { types } = useContext(Palette);
  return (type: string) => pick(types, type);
}
