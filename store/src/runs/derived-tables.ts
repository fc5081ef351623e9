// What a query across runs reads FROM. Each ends in a WHERE clause, and needs the `project` param.

export const LIVE_RUNS = "runs FINAL WHERE project = {project:String} AND NOT retired";

/** These two hold every edition, including some that have been replaced. */
export const ALL_RUNS = "runs WHERE project = {project:String}";
/** A run that grows amends its edition, and names the rows of it that no longer count. */
export const NOT_REPLACED = `(edition, generation, step) NOT IN (
  SELECT edition, gone.1, gone.2 FROM (SELECT edition, arrayJoin(replaced) AS gone FROM ${ALL_RUNS} AND notEmpty(replaced)))`;
export const ALL_STEPS = `steps WHERE project = {project:String} AND ${NOT_REPLACED}`;

/** Steps count only while their run's row names their edition, so they need no FINAL. */
export const stepsOf = (runs: string): string => `${ALL_STEPS} AND edition IN (SELECT edition FROM ${runs})`;
