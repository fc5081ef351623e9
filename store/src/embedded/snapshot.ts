// The last state of the engine's tables that is known to be whole. It is a tree of hard links, so it takes no room of
// its own, and it outlives whatever the engine deletes. That works because the engine never changes a part or a file
// once it has given it its name.
import { closeSync, mkdirSync, openSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { exists, isDraft, linkAll, removeAll, syncAll, unlinkAll } from "./hard-links.ts";
import { type Entries, entriesOf, isPart, lackingFrom, pathsUnder, setAsideUnder, TOKENS } from "./table-files.ts";

export class Snapshot {
  readonly #live: string;
  readonly #kept: string;
  /** Without this file the links count for nothing: they are still being made, or are being removed. */
  readonly #mark: string;
  #entries: Entries = new Map();
  #setAsideEarlier = new Set<string>();

  constructor(engineFolder: string) {
    this.#live = join(engineFolder, "store");
    this.#kept = join(engineFolder, "snapshot");
    this.#mark = join(this.#kept, "complete");
  }

  /**
   * Puts back what the closed engine lacks or, if there is no snapshot, makes one.
   * Newer parts are dropped only by the process that saw them come, and so knows that nobody was told of them. After
   * a crash, another program may have written them, so the engine is left to check them as it loads.
   */
  async restore(newerParts: "drop" | "keep"): Promise<void> {
    const wasThere = exists(this.#mark);
    if (!wasThere) await this.#create();
    const [kept, live] = [this.#kept, this.#live].map(entriesOf);
    if (wasThere) {
      const newer = lackingFrom(kept, live).filter((path) => newerParts === "drop" || !isPart(path));
      const toTryAgain = setAsideUnder(this.#live).flatMap(({ path, part }) => (kept.has(part) ? path : []));
      await removeAll([this.#kept, this.#live].flatMap(leftoversIn));
      await unlinkAll(newer.map((path) => join(this.#live, path)));
      await removeAll(toTryAgain.map((path) => join(this.#live, path)));
      await linkAll(lackingFrom(live, kept), this.#kept, this.#live);
    }
    this.#entries = kept;
    this.#setAsideEarlier = new Set(setAsideUnder(this.#live).map(({ path }) => path));
  }

  /** Gives the snapshot's parts that the engine could not load. Others that it could not load held nothing of value. */
  async afterLoading(): Promise<string[]> {
    const setAside = setAsideUnder(this.#live).filter(({ path }) => !this.#setAsideEarlier.has(path));
    await removeAll(setAside.flatMap(({ path, part }) => (this.#entries.has(part) ? [] : join(this.#live, path))));
    return setAside.map(({ part }) => part).filter((part) => this.#entries.has(part));
  }

  /** Catches up with the engine, unless `check` throws for what is new. One call at a time. */
  async update(check: (paths: string[]) => Promise<void>): Promise<void> {
    for (let live = entriesOf(this.#live); !isDeepStrictEqual(live, this.#entries); live = entriesOf(this.#live)) {
      const [added, gone] = [
        lackingFrom(this.#entries, live),
        [...this.#entries.keys()].filter((one) => !live.has(one)),
      ];
      // A listing is not atomic. It could miss a merged part, and then its sources too.
      if (gone.length > 0 && !isDeepStrictEqual(live, entriesOf(this.#live))) continue;
      if (added.length > 0) await check(added.map((path) => join(this.#live, path)));
      // What took the place of a part that has gone meanwhile is not checked yet.
      if (!(await linkAll(added, this.#live, this.#kept))) continue;
      this.#entries = live;
      return unlinkAll(gone.map((path) => join(this.#kept, path)));
    }
  }

  /** So that a store at rest is plain ClickHouse data, and a copy of it is no larger. */
  async discard(): Promise<void> {
    await removeAll([this.#mark]);
    await syncAll([this.#kept]);
    await removeAll([this.#kept]);
  }

  async #create(): Promise<void> {
    await removeAll([this.#kept]);
    for (const folder of [this.#live, this.#kept]) mkdirSync(folder, { recursive: true });
    await linkAll([...entriesOf(this.#live).keys()], this.#live, this.#kept);
    closeSync(openSync(this.#mark, "w"));
    await syncAll([this.#kept, dirname(this.#kept)]);
  }
}

/** The folder of tokens stays, since a full disk has no room for a new one. */
function leftoversIn(root: string): string[] {
  return pathsUnder(root)
    .map((path) => join(root, path))
    .flatMap((path) => {
      if (basename(path) === TOKENS) return readdirSync(path).map((name) => join(path, name));
      return isDraft(path) ? path : [];
    });
}
