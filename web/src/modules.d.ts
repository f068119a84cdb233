declare module "*.css";

// The package has no types. These are the parts that are used.
declare module "d3-force-3d" {
  type Force = (alpha: number) => void;
  type Pull = { strength<Node>(of: (node: Node) => number): Force };
  export function forceX(): Pull;
  export function forceY(): Pull;
  export function forceCollide<Node>(radius: (node: Node) => number): Force;
}

/** The states of a citation that make its memory stale. build.js takes them from the library. */
declare const STALE_STATES: string[];
