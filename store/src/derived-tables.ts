// What a query across runs reads FROM. Each ends in a WHERE clause, and needs the `project` param.

export const LIVE_RUNS = "runs FINAL WHERE project = {project:String} AND NOT retired";

/** These two hold every edition, including some that have been replaced. */
export const ALL_RUNS = "runs WHERE project = {project:String}";
export const ALL_STEPS = "steps WHERE project = {project:String}";

/** Steps count only while their run's row names their edition, so they need no FINAL. */
export const stepsOf = (runs: string): string => `${ALL_STEPS} AND edition IN (SELECT edition FROM ${runs})`;
