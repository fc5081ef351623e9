// The words of an error that leave open whether the call was carried out.

export const TIMED_OUT =
  /timed?[ _-]?out|deadline|\bno (?:answer|response|reply)\b|did not (?:answer|respond)|\b504\b/i;

export const CUT_OFF = /ECONNRESET|connection (?:reset|closed|lost)|socket hang up/i;
