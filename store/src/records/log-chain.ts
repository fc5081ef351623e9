// Reads the seal log as a chain of hashes, which costs far less than its statements.
import { ACKNOWLEDGE_BREAK, SUBJECTS } from "@headwater/audit";
import type { LogRow } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";

const OURS = "seals WHERE project = {project:String}";
const BETWEEN = "seals.sequence >= {from:UInt64} AND seals.sequence < {to:UInt64}";

interface Link {
  sequence: number;
  /** Of its statement. */
  hash: string;
  /** The hash that its statement gives for the one before it. Empty for the first. */
  previous: string;
}

export interface LogChain {
  /** Those from one place up to another, in order. A row that is there twice counts once. */
  links(from: number, to: number): Promise<Link[]>;
  /** How many rows the table has before that place, whatever they hold. */
  rowsBefore(place: number): Promise<number>;
  /** Whether there is anything but time stamps from that place on. */
  hasNews(from: number): Promise<boolean>;
  /** The earliest time stamp's entry that covers the entry at `place`, among those before `end`. */
  stampOver(place: number, end: number): Promise<LogRow | undefined>;
  /** The last entry from one place up to another that says that it acknowledges a break. */
  lastAcknowledgement(from: number, to: number): Promise<LogRow | undefined>;
}

export function logChain({ engine, project }: Scope): LogChain {
  return {
    links(from, to) {
      const sql = `SELECT DISTINCT toFloat64(sequence) AS sequence, lower(hex(SHA256(statement))) AS hash,
        JSONExtractString(statement, 'previous') AS previous FROM ${OURS} AND ${BETWEEN} ORDER BY sequence`;
      return select(engine, sql, { project, from, to });
    },

    async rowsBefore(to) {
      const sql = `SELECT toFloat64(count()) AS found FROM ${OURS} AND sequence < {to:UInt64}`;
      return (await select<{ found: number }>(engine, sql, { project, to }))[0].found;
    },

    async hasNews(from) {
      const sql = `SELECT 1 FROM ${OURS} AND subject != {subject:String} AND sequence >= {from:UInt64} LIMIT 1`;
      return (await select(engine, sql, { project, subject: SUBJECTS.stamps, from })).length > 0;
    },

    async stampOver(from, to) {
      const sql = `SELECT toFloat64(sequence) AS sequence, subject, statement, signature FROM ${OURS}
        AND subject = {subject:String} AND ${BETWEEN}
        AND JSONExtractUInt(JSONExtractString(statement, 'checkpoint', 'statement'), 'size') > {from:UInt64}
        ORDER BY seals.sequence LIMIT 1`;
      return (await select<LogRow>(engine, sql, { project, subject: SUBJECTS.stamps, from, to }))[0];
    },

    async lastAcknowledgement(from, to) {
      const sql = `SELECT toFloat64(sequence) AS sequence, subject, statement, signature FROM ${OURS}
        AND subject = {subject:String} AND ${BETWEEN} AND JSONExtractString(statement, 'action') = {action:String}
        ORDER BY seals.sequence DESC LIMIT 1`;
      const params = { project, subject: SUBJECTS.access, action: ACKNOWLEDGE_BREAK, from, to };
      return (await select<LogRow>(engine, sql, params))[0];
    },
  };
}
