import { isObject, type Json, oneLine } from "@headwater/model";
import { textOf } from "../../read/payloads.ts";
import { CUT_OFF, TIMED_OUT } from "./no-answer.ts";

const OPENS_WITH_FAILURE =
  /^\W{0,3}(?:(?:\w*(?:error|exception)|fatal|failed|failure)\s*[:!]|error (?:executing|calling|running|while|in|code|occurred|\d)|an (?:unexpected )?error (?:has )?occurred|failed to |traceback \(most recent|<tool_use_error>|permission denied|command (?:failed|timed out))/i;
const EXIT_CODE =
  /(?:^|\n|\[|\b(?:process|command|then) )(?:exit ?code|exit|exit status|exited with (?:exit )?(?:code|status)|(?:exited|finished) with (?:\w+ )?exit code)[: ]+(-?\d+)/i;
const ERROR_IN_OTHER_LANGUAGES =
  /^\W{0,3}(?:fehler|erreur|errore|erro|fout|błąd|hata|ошибка|помилка|خطأ|错误|錯誤|失败|エラー|오류)\s*[:：]/iu;
const HTTP_ERROR =
  /^(?:HTTP\S{0,4} [45]\d\d\b|(?:429|50[234]) \w|[45]\d\d(?:: |\W{1,3}(?:zugriff|acc[eè]s|bad |unauthori|forbidden|not |payment req|conflict|gone|locked|unprocess|too many|internal |service unav|gateway )))/i;
const OUTAGE =
  /service (?:is )?(?:\w{1,20} )?unavailable|connection refused|ECONN|rate limit(?:ed| exceeded)|try again later|unable to |could not |couldn't |(?:under|for) maintenance|konnte nicht|no se (?:pudo|ha podido)|não foi possível|impossible de|できません|无法|获取失败|nicht erreichbar/i;
/** Only in a short reply from a tool that acts. */
const SAYS_NOT_DONE =
  /^[^.\n]{0,60}\b(?:could not be|cannot be|couldn't be|was (?:declined|refused)|has been declined|unable to)\b/i;
/** As `git`, `cat` and most programs report an error. */
const PROGRAM_ERROR =
  /^(?:[\w.-]{1,30}: )?(?:error|fatal): .|^ ?! \[(?:remote )?rejected\]|^[\w.-]{1,30}: (?:cannot|can't|unable to) |^[\w.-]{1,30}: .{1,200}: (?:no such file|permission denied|command not found)/im;
const FAILED_STATUS = /^(?:failed|failure|declined|rejected|denied|refused)$/i;
const TRACEBACK = /^Traceback \(most recent call last\):/m;
const ERROR_KEY = /^(?:fault|fehler|erreur|errore|erro|fout|error_?(?:message|code)|错误|エラー)$/i;
const NOT_CARRIED_OUT =
  /^(?:screened|checked|completed|executed|processed|fetched|loaded|ran|found)$|(?:ado|ada|iert)$/;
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
  const gotNoAnswer = isOneLine && (TIMED_OUT.test(head) || CUT_OFF.test(head) || OUTAGE.test(head));
  if (gotNoAnswer && !/=|timeouts?\W{1,3}\d|timeouts\b|deadline(?! exceeded)/i.test(head)) return oneLine(result, 300);
  // A file or page that was read may well tell of a failure elsewhere.
  if (onlyReads) return undefined;
  if (result.length < EDGE && SAYS_NOT_DONE.test(head)) return oneLine(result, 300);
  const code = (EXIT_CODE.exec(head) ?? EXIT_CODE.exec(result.slice(-EDGE)))?.[1];
  if (code === "0") return undefined;
  if (TRACEBACK.test(result)) return lastLine(result);
  return code === undefined && !(result.length < EDGE && PROGRAM_ERROR.test(result)) ? undefined : oneLine(result, 300);
}

function failureInFields(fields: Record<string, Json>, onlyReads: boolean): string | undefined {
  const {
    errors,
    message = fields.msg ??
      fields.detail ??
      fields.reason ??
      fields.detalhe ??
      fields.motivo ??
      fields.mensagem ??
      fields.mensaje ??
      fields.meldung,
    stderr,
    output,
    content,
    code = fields.errcode ?? fields.codigo,
  } = fields;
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
        // As in `screened: false`, with the reason beside it.
        (hasContent(message) &&
          Object.entries(fields).some(([key, value]) => value === false && NOT_CARRIED_OUT.test(key))) ||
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

function hasContent(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : !!value && value !== "none";
}

function lastLine(text: string): string {
  const lines = text.slice(-2000).trim().split("\n");
  return oneLine(lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines[lines.length - 1], 300);
}
