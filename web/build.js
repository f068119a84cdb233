// Bundles the page into the Python package. With --check, it only compares.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const TARGET = "../gitmem/frontends/web/static";
const PRINT_STALE = "import json, gitmem.model.vocabulary as v; print(json.dumps(v.STALE))";

const { outputFiles, metafile } = await build({
  entryPoints: { page: "src/main.tsx" },
  outdir: TARGET,
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  loader: { ".woff2": "file" },
  assetNames: "inter",
  define: { STALE_STATES: execFileSync("python", ["-c", PRINT_STALE], { encoding: "utf8" }) },
  legalComments: "none",
  banner: { js: "/* Built from web/. Third-party notices: licences.txt */" },
  // As published, both add <style> elements, which the content policy forbids.
  alias: {
    "force-graph": "./node_modules/force-graph/src/index.js",
    "float-tooltip": "./src/views/graph/noTooltip.ts",
  },
});

/** The notice of each package of which some code is in the bundle. */
function licences() {
  const bundled = Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(bundled)].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`));
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = file ? readFileSync(join(folder, file), "utf8") : `By ${author.name ?? author}.`;
    return `${name} ${version} (${license})\n\n${text.replaceAll("\r\n", "\n").trim()}\n`;
  });
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}

const files = {
  ...Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.contents])),
  "index.html": readFileSync("src/index.html"),
  "icon.svg": readFileSync("src/icon.svg"),
  "licences.txt": Buffer.from(licences()),
};

for (const [name, bytes] of Object.entries(files)) {
  const path = join(TARGET, name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, bytes);
  } else if (!existsSync(path) || !readFileSync(path).equals(bytes)) {
    console.error(`${path} is not what web/src builds. Run: npm run build`);
    process.exitCode = 1;
  }
}
