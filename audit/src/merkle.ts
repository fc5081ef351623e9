import { hash } from "node:crypto";

const NODE = Buffer.of(1);

/** The Merkle tree hash of RFC 6962, in hex. */
export function merkleRoot(leaves: string[]): string {
  if (leaves.length === 0) return hash("sha256", "");
  return subtree(leaves, 0, leaves.length).toString("hex");
}

function subtree(leaves: string[], from: number, to: number): Buffer {
  if (to - from === 1) return hash("sha256", `\0${leaves[from]}`, "buffer");
  // The left side takes the largest power of two that leaves something for the right.
  const split = from + 2 ** (31 - Math.clz32(to - from - 1));
  return hash("sha256", Buffer.concat([NODE, subtree(leaves, from, split), subtree(leaves, split, to)]), "buffer");
}
