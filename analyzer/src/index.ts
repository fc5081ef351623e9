export { ANALYZER_VERSION, type Analysis, type AnalyzeOptions, analyze } from "./analysis.ts";
export { FINDING_RULES } from "./findings/index.ts";
export { fits } from "./patterns.ts";
export { type Answer, answer, type Question } from "./questions.ts";
