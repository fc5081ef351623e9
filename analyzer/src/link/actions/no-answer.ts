// The words of an error that leave open whether the call was carried out.

export const TIMED_OUT =
  /timed?[ _-]?out|outcome unknown|deadline|\bno (?:answer|response|reply)\b|did not (?:answer|respond)|\b504\b|zeitüberschreitung|keine antwort|tiempo de espera|sin respuesta|délai (?:d'attente )?dépassé|tempo (?:limite|esgotado)|超时|タイムアウト|応答がありません|시간 초과/i;

export const CUT_OFF = /ECONNRESET|connection[ _](?:reset|closed|lost)|socket hang up/i;

/** This is an answer, though it comes as an error. */
export const NOT_FOUND =
  /not found|no such|no \w{1,20} (?:found|match)|not exist|doesn't exist|invalid|unknown|malformed|\b40[04]\b/i;
