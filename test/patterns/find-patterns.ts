// Finds the product's regular expressions: literals by parsing, and the rest by watching them being built.
import { createSecretKey } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parseSync, Visitor } from "vite";
import { vi } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const FOLDERS = ["analyzer", "audit", "cli", "collector", "model", "sdk", "server", "store", "ui"];
const load = (file) => import(join(ROOT, file));

/** Calls that build the patterns which loading their files does not. */
async function buildTheRest() {
  await load("analyzer/src/link/authority/consent.ts");
  (await load("analyzer/src/link/turns/deeds.ts")).deedOf("cancel_order");
  (await load("analyzer/src/link/values/day-words.ts")).dayWordsIn("today");
  (await load("store/src/schema/text-forms.ts")).DIGITS.of("a1");
  (await load("collector/src/index.ts")).createRedactor(createSecretKey(Buffer.alloc(32)));
  (await load("server/src/privacy/mentions.ts")).finderOf("Kim O'Neil");
  (await load("ui/src/parts/marked.tsx")).Marked({ text: "", value: "12.5" });
  (await load("ui/src/parts/marked.tsx")).Marked({ text: "", value: "order" });
  for (const text of ["order", "$4,865.50"]) (await load("analyzer/src/answer/windows/search.ts")).search([], text);
}

/** `unseen` are the files with a `new RegExp` that never ran. */
export async function findPatterns() {
  const patterns = [];
  const buildsIn = new Map();
  for (const file of FOLDERS.flatMap(sourcesIn)) {
    const noteBuild = ({ callee }) => callee.name === "RegExp" && buildsIn.set(file, (buildsIn.get(file) ?? 0) + 1);
    new Visitor({
      Literal: ({ regex }) => regex && patterns.push({ file, source: regex.pattern, flags: regex.flags }),
      NewExpression: noteBuild,
      CallExpression: noteBuild,
    }).visit(parseSync(file, readFileSync(join(ROOT, file), "utf8")).program);
  }

  const places = new Set();
  function construct(Real, args) {
    const pattern = new Real(...args);
    const [, path = "", place] = /(\/[^():]+)(:\d+:\d+)\)?$/.exec(new Error().stack.split("\n")[2]) ?? [];
    const file = relative(ROOT, path);
    if (buildsIn.has(file)) {
      patterns.push({ file, source: pattern.source, flags: pattern.flags });
      if (!places.has(file + place)) buildsIn.set(file, buildsIn.get(file) - 1);
      places.add(file + place);
    }
    return pattern;
  }
  vi.resetModules();
  vi.stubGlobal("RegExp", new Proxy(RegExp, { construct }));
  vi.stubGlobal("Proxy", new Proxy(Proxy, { construct: usedAtOnce }));
  try {
    for (const file of buildsIn.keys()) await load(file);
    await buildTheRest();
  } finally {
    vi.unstubAllGlobals();
  }
  return { patterns, unseen: [...buildsIn].filter(([, left]) => left > 0).map(([file]) => file) };
}

/** A pattern of phrases is a proxy, and is built only when it is used. */
function usedAtOnce(Real, args) {
  const proxy = new Real(...args);
  if (args[0] === RegExp.prototype) void proxy.source;
  return proxy;
}

function sourcesIn(folder) {
  return readdirSync(join(ROOT, folder, "src"), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name) && !/\.test\.|^testing\//.test(name))
    .map((name) => `${folder}/src/${name}`)
    .sort();
}
