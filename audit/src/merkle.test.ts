import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { MerkleTree, merkleRoot, rootOfPath } from "./merkle.ts";

const sha = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();

test("the empty tree and a leaf have RFC 6962's hashes", () => {
  expect(merkleRoot([])).toBe("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  expect(merkleRoot(["L123456"])).toBe("395aa064aa4c29f7010acfe3f25db9485bbd4b91897b6ad7ad547639252b4d56");
});

/** As RFC 6962 defines it, from the top. */
function defined(leaves) {
  if (leaves.length === 1) return sha(Buffer.of(0), Buffer.from(leaves[0]));
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha(Buffer.of(1), defined(leaves.slice(0, split)), defined(leaves.slice(split)));
}

const leavesOf = (size) => Array.from({ length: size }, (_, at) => `leaf é${at}`);

test("a tree of any size has the root that the definition gives", () => {
  for (let size = 1; size <= 70; size++)
    expect(merkleRoot(leavesOf(size))).toBe(defined(leavesOf(size)).toString("hex"));
});

test("each leaf's path leads to the root, and only from that leaf, at that place, with nothing added", () => {
  for (let size = 1; size <= 18; size++) {
    const tree = new MerkleTree(leavesOf(size));
    for (const [at, leaf] of leavesOf(size).entries()) {
      const path = tree.path(at);
      expect(rootOfPath(leaf, at, size, path)).toBe(tree.root);
      const wrong = [
        rootOfPath("another", at, size, path),
        rootOfPath(leaf, at + 1, size, path),
        rootOfPath(leaf, at, size, [...path, tree.root]),
      ];
      expect(wrong).not.toContain(tree.root);
    }
  }
});
