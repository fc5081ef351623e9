import { plural } from "@headwater/model";
import { leafOf, recordHash } from "../hash.ts";
import { keyChain, unacceptedHandover } from "../key-chain.ts";
import { merkleRoot } from "../merkle.ts";
import { openSigned, readStatement } from "../signing.ts";
import { Entry, type KeyEntry, type SealEntry } from "../statements.ts";
import type { Bundle, BundleProblem, BundleRecord, BundleTrace } from "./format.ts";

type Sealed = Pick<Bundle, "keys" | "traces" | "key">;

/** Checks the chain of keys, each seal, and each record. `keys` are those that have held office, in order. */
export function checkSeals(project: string, bundle: Sealed): { keys: string[]; problems: BundleProblem[] } {
  const links = keyChain(bundle.keys).filter(({ entry }) => entry.project === project);
  const chain = links.map(({ entry }) => entry);
  const problems: BundleProblem[] = [];
  const broken = bundle.keys.findIndex((row, at) => row !== links[at]?.row);
  const unaccepted = unacceptedHandover(links);
  if (broken >= 0) {
    const message = "This key entry is not one that the key before it signed for this project.";
    problems.push({ at: `/keys/${broken}`, message });
  } else if (chain[0]?.sequence !== 0) {
    problems.push({ at: "/keys/0", message: "The key entries do not start where the log does." });
  } else if (unaccepted >= 0) {
    problems.push({ at: `/keys/${unaccepted}`, message: "The key that this entry hands over to did not accept it." });
  } else if (chain.at(-1)?.next !== bundle.key) {
    problems.push({ at: "/keys", message: "The key entries do not lead to the key that the bundle names." });
  }
  const ofTraces = bundle.traces.flatMap((trace, at) => {
    const isInOrder = at === 0 || bundle.traces[at - 1].id < trace.id;
    if (!isInOrder) return { at: `/traces/${at}`, message: `Trace ${trace.id} is out of order, or there twice.` };
    return checkEntries(trace, `/traces/${at}`, project, chain);
  });
  return { keys: [...new Set(chain.map(({ next }) => next))], problems: [...problems, ...ofTraces] };
}

function checkEntries(
  { id, entries }: BundleTrace,
  place: string,
  project: string,
  chain: KeyEntry[],
): BundleProblem[] {
  const types = entries.map((row) => readStatement(Entry, row.statement)?.type);
  const expiry = types.lastIndexOf("headwater.expiry/1");
  let [sequence, part] = [-1, 0];
  return entries.flatMap((row, index) => {
    const at = `${place}/entries/${index}`;
    const fault = (words: string): BundleProblem => ({ at, message: `Entry ${index + 1} of trace ${id} ${words}.` });
    if (types[index] !== "headwater.expiry/1") part++;
    const entry = openSigned(Entry, row);
    if (!entry) return fault("was changed: its signature does not fit");
    const isSeal = entry.type === "headwater.seal/1";
    if (!(isSeal || entry.type === "headwater.expiry/1") || entry.trace !== id || entry.project !== project)
      return fault("is about another trace or project");
    if (entry.key !== chain.findLast((link) => link.sequence < entry.sequence)?.next)
      return fault(`was signed by a key that was not in office: ${entry.key}`);
    if (entry.sequence <= sequence || (isSeal && entry.part !== part))
      return fault("is out of place: a seal before it is missing, or was added");
    sequence = entry.sequence;
    if (isSeal && index > expiry) return checkLeaves(entry, row.records, at);
    return row.records.length > 0 ? fault("has expired, and yet holds records") : [];
  });
}

function checkLeaves(seal: SealEntry, records: BundleRecord[], at: string): BundleProblem[] {
  const problems = records.flatMap((record, index): BundleProblem | [] => {
    if (recordHash(record) === record.hash) return [];
    const named = record.span ? `A record of span ${record.span}` : "A log record";
    return { at: `${at}/records/${index}`, message: `${named} in trace ${seal.trace} does not give its hash.` };
  });
  const named = `Seal ${seal.part} of trace ${seal.trace}`;
  if (records.length !== seal.records)
    problems.push({ at, message: `${named} covers ${plural(seal.records, "record")}, and has ${records.length}.` });
  else if (merkleRoot(records.map(({ span, hash }) => leafOf(seal.trace, span, hash))) !== seal.root)
    problems.push({ at, message: `${named} was made over other records: these do not give its root.` });
  return problems;
}
