// What a query across runs reads FROM. Each ends in a WHERE clause, and needs the `project` param.

export const LIVE_RUNS = "runs FINAL WHERE project = {project:String} AND NOT retired";

/** Rows count only while their run's row names their edition, so these need no FINAL. */
const CURRENT = `project = {project:String} AND edition IN (SELECT edition FROM ${LIVE_RUNS})`;
export const LIVE_STEPS = `steps WHERE ${CURRENT}`;
export const LIVE_FINDINGS = `findings WHERE ${CURRENT}`;
