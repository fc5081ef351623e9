// The Merkle trees of RFC 6962. Hashes are given in hex.
import { hash } from "node:crypto";

const NODE = Buffer.of(1);

const leafHash = (leaf: string): Buffer => hash("sha256", `\0${leaf}`, "buffer");
const nodeHash = (left: Buffer, right: Buffer): Buffer => hash("sha256", Buffer.concat([NODE, left, right]), "buffer");

export class MerkleTree {
  readonly root: string;
  /** From the leaves up. A node with no neighbour is carried up as it is. */
  readonly #levels: Buffer[][] = [];

  constructor(leaves: string[]) {
    let level = leaves.map(leafHash);
    while (level.length > 1) {
      const below = level;
      this.#levels.push(below);
      level = Array.from({ length: Math.ceil(below.length / 2) }, (_, at) =>
        below[2 * at + 1] ? nodeHash(below[2 * at], below[2 * at + 1]) : below[2 * at],
      );
    }
    this.root = level[0]?.toString("hex") ?? hash("sha256", "");
  }

  /** The neighbours on the way from that leaf to the root. */
  path(index: number): string[] {
    return this.#levels.flatMap((level, height) => level[(index >> height) ^ 1]?.toString("hex") ?? []);
  }
}

export const merkleRoot = (leaves: string[]): string => new MerkleTree(leaves).root;

/** Where the path leads from that leaf, in a tree of `size` leaves. Nothing if it does not fit such a tree. */
export function rootOfPath(leaf: string, index: number, size: number, path: string[]): string | undefined {
  if (index < 0 || index >= size) return undefined;
  const neighbours = path.map((one) => Buffer.from(one, "hex"));
  let node = leafHash(leaf);
  for (let [at, last] = [index, size - 1]; last > 0; [at, last] = [Math.floor(at / 2), Math.floor(last / 2)]) {
    if (at === last && at % 2 === 0) continue;
    const neighbour = neighbours.shift();
    if (!neighbour) return undefined;
    node = at % 2 ? nodeHash(neighbour, node) : nodeHash(node, neighbour);
  }
  return neighbours.length === 0 ? node.toString("hex") : undefined;
}
