import { HazardTrigger, type HorizonPart, type Survival, type SurvivalCounts, type Totals } from "@headwater/model";
import { rounded } from "../../common/numbers.ts";
import { HAZARD_WINDOW } from "./first-error.ts";
import { ratio, ratioIn } from "./fraction.ts";
import { DIGITS, roundedInterval, wilsonInterval, Z } from "./statistics.ts";

export function survivalOf({ totals, endings, progress, buckets }: SurvivalCounts): Survival {
  const runs = endings.reduce((sum, { errors, censored }) => sum + errors + censored, 0);
  const curve = kaplanMeier(endings, runs);
  const success = (part: HorizonPart): Survival["success"][HorizonPart] =>
    buckets
      .filter((bucket) => bucket.part === part)
      .map(({ upTo, passed, runs }) => ({
        above: upTo === 0 ? null : Math.floor(upTo / 2),
        upTo,
        ...ratio(passed, runs),
        interval: roundedInterval(wilsonInterval(passed, runs)),
      }));
  return {
    runs,
    errors: totals.metError ?? 0,
    failedWithoutError: totals.failedWithoutError ?? 0,
    medianSteps: curve.find(({ survival }) => survival <= 0.5)?.step ?? null,
    curve,
    progress: meanProgress(progress, totals.declaresProgress ?? 0),
    hazardWindow: HAZARD_WINDOW,
    hazards: HazardTrigger.options.map((trigger) => hazardAfter(trigger, totals)),
    success: {
      depth: success("depth"),
      validationDistance: success("validationDistance"),
      irreversibleRisk: success("irreversibleRisk"),
      boundaries: success("boundaries"),
    },
  };
}

/** The band is Greenwood's on the log-log scale, which keeps it between 0 and 1. At either end there is none. */
function kaplanMeier(endings: SurvivalCounts["endings"], runs: number): Survival["curve"] {
  let [left, survival, variance] = [runs, 1, 0];
  return endings.map(({ step, errors, censored }) => {
    const atRisk = left;
    left -= errors + censored;
    survival *= 1 - errors / atRisk;
    variance += errors / (atRisk * (atRisk - errors));
    const spread = Math.exp((Z * Math.sqrt(variance)) / -Math.log(survival));
    const band = survival > 0 && survival < 1 ? { low: survival ** spread, high: survival ** (1 / spread) } : null;
    return { step, atRisk, errors, censored, survival: rounded(survival, DIGITS), interval: roundedInterval(band) };
  });
}

function meanProgress(gains: SurvivalCounts["progress"], runs: number): Survival["progress"] {
  if (runs === 0) return null;
  let total = 0;
  const curve = gains.map(({ step, gain }) => {
    total += gain;
    return { step, mean: rounded(total / runs, DIGITS) };
  });
  return { runs, curve };
}

function hazardAfter(trigger: HazardTrigger, totals: Totals): Survival["hazards"][number] {
  const after = ratioIn(totals, `after-${trigger}`);
  const elsewhere = ratio((totals.metError ?? 0) - after.numerator, (totals.stepsAtRisk ?? 0) - after.denominator);
  const divisor = after.denominator * elsewhere.numerator;
  return {
    trigger,
    after,
    elsewhere,
    ratio: divisor === 0 ? null : rounded((after.numerator * elsewhere.denominator) / divisor),
  };
}
