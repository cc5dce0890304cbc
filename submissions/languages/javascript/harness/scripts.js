// The bot's own files, and `require` between them. Runs inside the sandbox.
//
// Node's loader would name them by their real paths, and would refuse those that were written as ES modules.
"use strict";

const { existsSync, readFileSync, realpathSync } = require("fs");
const { SourceMap, createRequire } = require("module");
const { dirname, join, relative, resolve } = require("path");
const { pathToFileURL } = require("url");
const { compileFunction } = require("vm");

const { process } = globalThis;
const MAIN = process.env.TENGUESS_MAIN;
const ENTRY = "entry";
const SCRIPT = /\.[cm]?[jt]s$/;
const workingFolder = process.cwd();

// What typescript/harness/strip.js made of each file: `code` and `map`, or `error`.
const stripped = /\.[cm]?ts$/.test(MAIN) ? JSON.parse(readFileSync("program", "utf8")) : {};
const sourceMaps = new Map();
const modules = new Map();

const readSource = (path) => readFileSync(join(workingFolder, path), "utf8");

// The JavaScript of a file. `guarded` is the dialect's other text of the main file, if it made one.
function scriptOf(path, guarded) {
  const script = stripped[guarded ? "guarded" : path];
  if (!script) return guarded ?? readSource(path);
  if (script.error) throw new SyntaxError(script.error);
  sourceMaps.set(path, script.map);
  return script.code;
}

// Where a place in a running script is in the entrant's file. Lines and columns count from 1.
function sourcePlace(path, line, column) {
  const entry = sourceMaps.has(path) && new SourceMap(sourceMaps.get(path)).findEntry(line - 1, column - 1);
  if (entry?.originalSource) [line, column] = [entry.originalLine + 1, entry.originalColumn + 1];
  const lines = existsSync(join(workingFolder, path)) ? readSource(path).split("\n") : [];
  return { line, column, text: lines[line - 1] ?? "" };
}

// The path from the working folder, if `name` is one of the entry's scripts.
function ownScript(name, nodeRequire) {
  if (!name.startsWith(".") || !MAIN.startsWith(`${ENTRY}/`)) return undefined;
  const asTypeScript = [name.replace(/js$/, "ts"), `${name}.ts`, `${name}/index.ts`, `${name}.d.ts`];
  for (const candidate of [name, ...asTypeScript]) {
    let file;
    try {
      file = nodeRequire.resolve(candidate);
    } catch {
      continue;
    }
    const inside = relative(realpathSync(join(workingFolder, ENTRY)), file);
    return SCRIPT.test(file) && !inside.startsWith("../") ? join(ENTRY, inside) : undefined;
  }
  return undefined;
}

// `meta`, `export` and `exportAll` are for what repairs/modules.py writes.
function newModule(path, isMain) {
  const filename = resolve(workingFolder, path);
  const module = {
    id: path === MAIN ? "." : path,
    filename: path,
    exports: {},
    meta: { url: pathToFileURL(filename).href, filename, dirname: dirname(filename), main: isMain },
    export(getters) {
      for (const [name, get] of Object.entries(getters)) {
        Object.defineProperty(module.exports, name, { get, enumerable: true, configurable: true });
      }
      return Object.defineProperty(module.exports, "__esModule", { value: true });
    },
    exportAll(other) {
      const names = Object.keys(other).filter((name) => name !== "default" && !(name in module.exports));
      module.export(Object.fromEntries(names.map((name) => [name, () => other[name]])));
    },
  };
  modules.set(path, module);
  return module;
}

// The variables that CommonJS gives a file. `require.default` and `require.later` stand for two forms of `import`.
function variablesOf(module, main, provided) {
  const nodeRequire = createRequire(module.meta.filename);
  const require = (name) => {
    const path = ownScript(name, nodeRequire);
    if (!path) return provided(name) ?? nodeRequire(name);
    if (!modules.has(path)) load(variablesOf(newModule(path, false), main, provided));
    return modules.get(path).exports;
  };
  const asModule = (value) => (value?.__esModule ? value : { ...value, default: value });
  Object.assign(require, nodeRequire, {
    main,
    default: (name) => (require(name)?.__esModule ? require(name).default : require(name)),
    later: async (name) => asModule(require(name)),
  });
  return { require, module, exports: module.exports, __filename: module.filename, __dirname: module.meta.dirname };
}

function load(variables) {
  const { filename, exports } = variables.module;
  try {
    // In an inner function, the file may declare a `__dirname` of its own.
    const body = `return function () {\n${scriptOf(filename).replace(/^\ufeff?#!/, "//")}\n}`;
    compileFunction(body, Object.keys(variables), { filename, lineOffset: -1 })(...Object.values(variables)).call(exports);
  } catch (error) {
    modules.delete(filename);
    throw error;
  }
}

// `provided` gives the libraries that are not Node's to find.
function mainVariables(isMain, provided) {
  const module = newModule(MAIN, isMain);
  return variablesOf(module, isMain ? module : {}, provided);
}

module.exports = { MAIN, mainVariables, scriptOf, sourcePlace };
