export const TIERS = ["core", "working", "archival"];
