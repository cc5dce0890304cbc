// Strips the types from each of the bot's files, and leaves the results in `program`, for scripts.js.
"use strict";

const { spawnSync } = require("child_process");
const { existsSync, readFileSync, readdirSync, writeFileSync } = require("fs");

const MAIN = process.env.TENGUESS_MAIN;
const MAP_START = "//# sourceMappingURL=data:application/json;base64,";
// The dialect has rewritten the imports and exports of the main file only.
const AS_COMMONJS = ["--format=cjs", "--define:import.meta=module.meta", "--supported:dynamic-import=false"];

function strip(path, input, options = []) {
  const flags = ["--loader=ts", `--sourcefile=${path}`, "--sourcemap=inline", "--sources-content=false"];
  const quiet = ["--log-level=error", "--log-limit=5", "--color=false"];
  const done = spawnSync("esbuild", [...flags, ...quiet, ...options], { input, encoding: "utf8", maxBuffer: Infinity });
  if (done.status !== 0) return { error: done.stderr?.trim() || `esbuild failed on ${path} (${done.error ?? done.signal}).` };
  const end = done.stdout.lastIndexOf(MAP_START);
  const map = JSON.parse(Buffer.from(done.stdout.slice(end + MAP_START.length), "base64").toString());
  return { code: done.stdout.slice(0, end), map };
}

function* sourcesIn(folder) {
  for (const file of readdirSync(folder, { withFileTypes: true })) {
    if (file.isDirectory() && file.name !== "node_modules") yield* sourcesIn(`${folder}/${file.name}`);
    if (file.isFile() && /\.[cm]?ts$/.test(file.name)) yield `${folder}/${file.name}`;
  }
}

const scripts = { [MAIN]: strip(MAIN, readFileSync(MAIN)) };
if (scripts[MAIN].error) {
  console.error(scripts[MAIN].error);
  process.exit(1);
}
const { guarded } = existsSync("outline.json") ? JSON.parse(readFileSync("outline.json", "utf8")) : {};
if (guarded) scripts.guarded = strip(MAIN, guarded);
// An error in another file counts only if the bot loads that file.
for (const path of existsSync("entry") ? sourcesIn("entry") : []) {
  scripts[path] ??= strip(path, readFileSync(path), AS_COMMONJS);
}
writeFileSync("program", JSON.stringify(scripts));
