export { ANALYZER_VERSION, type Analysis, type AnalyzeOptions, analyze } from "./analysis.ts";
export { type Answer, answer, type Question } from "./questions.ts";
