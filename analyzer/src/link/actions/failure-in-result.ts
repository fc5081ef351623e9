import { isObject, type Json, oneLine } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { nameWords, textOf } from "../../read/payloads.ts";
import { anyOf, pattern, plainWords } from "../turns/phrase-list.ts";
import { TIMED_OUT } from "./no-answer.ts";
import { isPastWrite } from "./verbs.ts";

const OPENS_WITH_FAILURE =
  /^\W{0,3}(?:(?:\w*(?:error|exception)|fatal|failed|failure)\s*[:!]|error (?:executing|calling|running|while|in|code|occurred|\d)|an (?:unexpected )?error (?:has )?occurred|failed to |traceback \(most recent|<tool_use_error>|permission denied|command (?:failed|timed out))/i;
const EXIT_CODE =
  /(?:^|\n|\b(?:process|command|then) )(?:exit ?code|exit status|exited with (?:exit )?(?:code|status)|(?:exited|finished) with (?:\w+ )?exit code)[: ]+(-?\d+)/i;
const ERROR_IN_OTHER_LANGUAGES =
  /^\W{0,3}(?:fehler|erreur|errore|erro|fout|błąd|hata|ошибка|помилка|خطأ|错误|錯誤|失败|エラー|오류)\s*[:：]/iu;
const HTTP_ERROR =
  /^(?:HTTP\S{0,4} [45]\d\d\b|[45]\d\d\W{1,3}(?:bad |unauthori|forbidden|not |payment req|conflict|gone|locked|unprocess|too many|internal |service unav|gateway ))/i;
const OUTAGE =
  /service (?:is )?(?:\w{1,20} )?unavailable|connection refused|ECONN|rate limit(?:ed| exceeded)|nicht erreichbar/i;
/** Only in a short reply from a tool that acts. */
const SAYS_NOT_DONE =
  /^[^.\n]{0,60}\b(?:could not be|cannot be|couldn't be|was (?:declined|refused)|has been declined|unable to)\b/i;
const FAILED_STATUS = /^(?:failed|failure|declined|rejected|denied|refused)$/i;
const TRACEBACK = /^Traceback \(most recent call last\):/m;
const ERROR_KEY = /^(?:fehler|erreur|errore|erro|fout|error_?(?:message|code)|错误|エラー)$/i;
/** Statuses and codes stand at either end of a long output. */
const EDGE = 400;

/** Many tools fail only in words. Gives those words, or undefined if the result shows no failure. */
export function failureInResult(result: Json | undefined, onlyReads: boolean): string | undefined {
  if (isObject(result)) return failureInFields(result, onlyReads);
  if (typeof result !== "string") return undefined;
  const head = result.slice(0, EDGE).trimStart();
  if (OPENS_WITH_FAILURE.test(head)) return TRACEBACK.test(head) ? lastLine(result) : oneLine(result, 300);
  const isOneLine = result.length < 160 && !result.includes("\n");
  if (ERROR_IN_OTHER_LANGUAGES.test(head) || (isOneLine && HTTP_ERROR.test(head))) return oneLine(result, 300);
  // With a figure beside it, it is more likely a setting or a count.
  const gotNoAnswer = isOneLine && (TIMED_OUT.test(head) || OUTAGE.test(head));
  if (gotNoAnswer && !/=|timeouts?\W{1,3}\d|timeouts\b|deadline(?! exceeded)/i.test(head)) return oneLine(result, 300);
  // A file or page that was read may well tell of a failure elsewhere.
  if (onlyReads) return undefined;
  if (result.length < EDGE && SAYS_NOT_DONE.test(head)) return oneLine(result, 300);
  const code = (EXIT_CODE.exec(head) ?? EXIT_CODE.exec(result.slice(-EDGE)))?.[1];
  if (code === "0") return undefined;
  if (TRACEBACK.test(result)) return lastLine(result);
  return code === undefined ? undefined : oneLine(result, 300);
}

function failureInFields(fields: Record<string, Json>, onlyReads: boolean): string | undefined {
  const { errors, message = fields.msg, stderr, output, content, code = fields.errcode } = fields;
  const error = fields.error ?? Object.entries(fields).find(([key]) => ERROR_KEY.test(key))?.[1];
  const exitCode =
    fields.exit_code ??
    fields.exitCode ??
    fields.returncode ??
    (isObject(fields.metadata) ? fields.metadata.exit_code : 0);
  // A record that was looked up may carry an error of its own, among many other fields.
  const isEnvelope = !onlyReads || (Object.keys(fields).length <= 3 && fields.id === undefined);
  const httpStatus = fields.status_code ?? fields.statusCode ?? (isEnvelope ? fields.status : undefined);
  const failed =
    fields.isError === true ||
    fields.is_error === true ||
    (isEnvelope &&
      (hasContent(error) ||
        (Array.isArray(errors) && errors.length > 0 && !hasContent(fields.data)) ||
        // Many services answer `code: 0` or `code: 200` for success.
        (typeof code === "number" && code >= 400 && hasContent(message) && !hasContent(fields.data)) ||
        fields.success === false ||
        fields.ok === false ||
        fields.status === "error")) ||
    (!onlyReads && typeof fields.status === "string" && FAILED_STATUS.test(fields.status)) ||
    (!onlyReads && typeof exitCode === "number" && exitCode !== 0) ||
    (typeof httpStatus === "number" && httpStatus >= 400 && httpStatus < 600);
  if (failed)
    return oneLine(
      textOf([error, message, stderr, output, content].find((said) => hasContent(said) && said !== true) ?? fields),
      300,
    );
  const values = Object.values(fields);
  return values.length === 1 && typeof values[0] === "string" ? failureInResult(values[0], onlyReads) : undefined;
}

const REFUSAL = pattern(
  anyOf(`not, cannot, cant, couldnt, unable, fail*, reject*, declin*, denied, refus*, invalid, insufficient, forbidden
  unauthori*, blocked, aborted, too many, throttled, nicht, fehlgeschlagen, abgelehnt, verweigert, no se, no fue, no enviad*
  rechazad*, denegad*, fallid*, échec, échou*, impossible, rejet*, pas, não, recusad*, rejeitad*, falh*, non, rifiutat*
  fallit*, niet, mislukt, geweigerd, не, отклон*, 失败, 失敗, 拒绝, 拒否, 无法, 未能, 未发, 未保存, 未成功, 不足, できません, 却下, 실패, 거부`),
);
const STATUS_KEY = /^(?:status|state|result|outcome|estado|statut|etat|stato|resultado|ergebnis|状态|结果|状態|結果)$/i;

/** An effect that was turned down says so first: in its opening clause, its status, or a flag such as `sent: false`. */
export function refusalOf({ name, input, output }: Event): string | undefined {
  const says = (text: Json | undefined): boolean => {
    if (typeof text !== "string" || text.length > EDGE) return false;
    const word = REFUSAL.exec(
      plainWords(text)
        .replaceAll("_", " ")
        .split(/[,.:;(\n。—]/, 1)[0]
        .slice(0, 80),
    )?.[0];
    // A call that rejects something reports it as rejected.
    return (
      word !== undefined &&
      !plainWords(`${name} ${textOf(input)}`).includes(word.slice(0, 3) === "den" ? "den" : word.slice(0, 5))
    );
  };
  const isRefusing = ([key, value]: [string, Json]): boolean =>
    value === false
      ? key === "confirmed" || (isPastWrite(key) && (key === "accepted" || isOwnDeed(key, name)))
      : STATUS_KEY.test(key) && says(value);
  return (isObject(output) ? Object.entries(output).some(isRefusing) : says(output))
    ? oneLine(textOf(output), 300)
    : undefined;
}

function isOwnDeed(past: string, tool: string): boolean {
  return past !== "created" && nameWords(tool).some((word) => word.slice(0, 3) === past.slice(0, 3));
}

function hasContent(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : !!value && value !== "none";
}

function lastLine(text: string): string {
  const lines = text.slice(-2000).trim().split("\n");
  return oneLine(lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines[lines.length - 1], 300);
}
