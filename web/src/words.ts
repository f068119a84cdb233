const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const figure = (count: number) => count.toLocaleString("en");

export function counted(count: number, noun: string) {
  const plural = noun.endsWith("y") ? `${noun.slice(0, -1)}ies` : `${noun}s`;
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

export function ago(time: string) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? relative.format(Math.trunc(seconds / unit[1]), unit[0]) : "just now";
}

/** What is no time of day, as a bare date in a header, stays as it was typed. */
export const dated = (time: string) =>
  /^[\d-]+T/.test(time) && Date.parse(time) ? absolute.format(new Date(time)) : time;

/** What tells two memories of one title apart. */
export const folderOf = (id: string) => id.replace(/^code:|\/?[^/]*$/g, "");

export const spaced = (name: string) => name.replaceAll(/[_-]/g, " ");

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function clipped(text: string, most: number) {
  const letters = [...text];
  return letters.length > most
    ? `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

export const sized = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
