import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { merkleRoot } from "./merkle.ts";

const sha = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();

test("the empty tree and a leaf have RFC 6962's hashes", () => {
  expect(merkleRoot([])).toBe("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  expect(merkleRoot(["L123456"])).toBe("395aa064aa4c29f7010acfe3f25db9485bbd4b91897b6ad7ad547639252b4d56");
});

test("a tree of any size equals one built from the bottom, with an odd node carried up as it is", () => {
  for (let size = 1; size <= 70; size++) {
    const leaves = Array.from({ length: size }, (_, at) => `leaf é${at}`);
    let level = leaves.map((leaf) => sha(Buffer.of(0), Buffer.from(leaf)));
    while (level.length > 1) {
      level = level.flatMap((left, at, all) =>
        at % 2 ? [] : [all[at + 1] ? sha(Buffer.of(1), left, all[at + 1]) : left],
      );
    }
    expect(merkleRoot(leaves)).toBe(level[0].toString("hex"));
  }
});
