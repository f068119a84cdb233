type Named = { id: string; label: string; qualifier?: string };

/** Gives each of those that share a label a `qualifier`: the part of its id that is its own. */
export function toldApart<T extends Named>(items: T[]): T[] {
  const qualifiers = new Map<string, string>();
  for (const namesakes of Map.groupBy(items, ({ label }) => label).values()) {
    if (namesakes.length < 2) continue;
    const paths = namesakes.map(({ id }) => id.split("/"));
    const isShared = (end: number) =>
      paths.every((path) => path.length > 1 && path.at(end) === paths[0]!.at(end));
    while (isShared(0)) paths.forEach((path) => path.shift());
    while (isShared(-1)) paths.forEach((path) => path.pop());
    namesakes.forEach(({ id }, index) => qualifiers.set(id, paths[index]!.join("/")));
  }
  return items.map((item) => ({ ...item, qualifier: qualifiers.get(item.id) }));
}
