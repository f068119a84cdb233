// The library words its hints for the command line. This words them for the page.

import { dated } from "./words";

const FLAG = /(?<![\w-])(--[a-z][a-z-]+|-m )/;
const COMMAND = /`gitmem ([a-z]+)[^`]*`/g;

/** Hints for which the page has a way of its own. A test fails if one fits no text of the library. */
const REWORDED: [RegExp, string][] = [
  [/`gitmem restore [^` ]+` brings it back/, "you can restore it from “Deleted”"],
  [/ If it holds: `gitmem review [^`]+`\./, ""],
  [/`gitmem review [^`]+ accept`/, "“Accept”"],
  [/`gitmem edit [^`]+ --unset (\w+)`/, "removing `$1` in the editor"],
  [/`gitmem edit [^`]+ --uncite [^`]+`/, "remove or correct that source in the editor"],
  [
    /Change it with `gitmem edit ([^`]+)`, or replace[^`]+`[^`]+`/,
    "Edit $1, or choose another title",
  ],
  [/: `gitmem edit [^`]+` opens it/, ", with “Edit the whole file”"],
  [/`gitmem show [^`]+` names/, "the notice on it names"],
  [/See `gitmem log [^`]+`, then `gitmem restore [^`]+`/, "Its History restores any version"],
  [/`gitmem restore [^`]+` undoes this/, "restore it"],
  [/Try: gitmem add .*/, "Type a text or a title."],
  [/Give it: --param .*/, "Write its value into the query."],
  [/, or name a folder: gitmem ingest DIR/, ", or name a folder with `gitmem ingest DIR`"],
  [/`rm` the memory/, "delete the memory"],
  [/`gitmem tidy` lists/, "Review lists"],
  [/`gitmem undo` returns/, "“Undo” returns"],
  [/, or pass --allow-secret/, ""],
  [/`--remove --user` ends that/, "disconnect it there too"],
  [/ or --limit, or use --format dot/, ""],
  [/pass --user/, "use your own settings"],
];

/** The page does all that these commands would, so advice that names one is left out. */
const REPLACED = [
  ...["add", "check", "edit", "list", "log", "restore", "review", "rm", "search", "sessions"],
  ...["show", "tidy", "undo"],
];

const commandsIn = (text: string) => [...text.matchAll(COMMAND)].map(([, name]) => name!);

/** A flag in quotes is someone's own text, and one in a whole command is that command's. */
const holdsOnPage = (text: string) =>
  !FLAG.test(text.replaceAll(/`git(mem)? [^`]*`|'[^']*'|"[^"]*"/g, "")) &&
  !commandsIn(text).some((name) => REPLACED.includes(name));

function sentenceForPage(sentence: string) {
  if (holdsOnPage(sentence)) {
    const needsTerminal = commandsIn(sentence).some((name) => name !== "serve");
    return needsTerminal ? sentence.replace(/\.?$/, " (in a terminal).") : sentence;
  }
  const [fact = ""] = sentence.split(/[:;] /);
  return holdsOnPage(fact) ? `${fact}.` : "";
}

/** A hint or a note, with no flag or command that the page lacks. It may come out empty. */
export function hintForPage(hint: string) {
  const reworded = REWORDED.reduce((text, [old, now]) => text.replace(old, now), hint);
  return reworded
    .split(/(?<=\.) (?=[A-Z`“]|--)/)
    .map(sentenceForPage)
    .filter(Boolean)
    .join(" ");
}

/** A message with its commits cut short and its times local. */
export const readable = (message: string) =>
  message
    .replaceAll(/(?<![\w/-])([\da-f]{7})[\da-f]{33}(?![\w/-])/g, "$1")
    .replaceAll(/(?<![\w/-])\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, dated);
