import { spaced } from "./words";

export const TIERS = ["core", "working", "archival"];
export const INDEXED_TYPES = ["Module", "Function", "Chunk"];

const SEEN_FROM_THE_TARGET = new Map([
  ["links_to", "linked from"],
  ["supports", "supported by"],
  ["contradicts", "contradicted by"],
  ["supersedes", "superseded by"],
  ["superseded_by", "supersedes"],
  ["part_of", "has the part"],
  ["defines", "defined by"],
  ["depends_on", "needed by"],
  ["derived_from", "source of"],
  ["evolved_from", "evolved into"],
  ["preceded_by", "followed by"],
  ["caused_by", "cause of"],
  ["instance_of", "has the instance"],
  ["related_to", "related to"],
  ["similar", "similar"],
  ["cites", "cited by"],
  ["calls", "called by"],
  ["imports", "imported by"],
  ["contains", "inside"],
]);

/** A relation in words that read truly before the name of its other end. */
export const relationName = (rel: string, outward: boolean) =>
  outward ? spaced(rel) : (SEEN_FROM_THE_TARGET.get(rel) ?? `“${spaced(rel)}” from`);
