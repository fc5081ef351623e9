export { ANALYZER_VERSION, type Analysis, type AnalyzeOptions, analyze } from "./analysis.ts";
export { spellingsOf } from "./facts/spellings.ts";
export { FINDING_RULES } from "./findings/index.ts";
export { comparisonOf } from "./measures/comparison.ts";
export { scorecardOf } from "./measures/scorecard.ts";
export { survivalOf } from "./measures/survival.ts";
export { spectrumOf, type Trial } from "./measures/traits.ts";
export { fits } from "./patterns.ts";
export { type Answer, answer, type Question } from "./questions.ts";
