const MAX_LENGTH = 300;

const OPENS_WITH_YES =
  /^\P{L}*(?:(?:yes|yeah|yep|y|ok|okay|sure|alright|confirm(?:ed)?|approved?|agreed|correct|lgtm|do it|sounds (?:good|great)|sí|vale|oui|d'accord|ja|sim|sì|да|так|tak|evet|نعم|हाँ|네|예)(?!\p{L})|是的|好的|好|可以|确认|確認|はい|お願いします)/iu;
const SAYS_PROCEED = /\b(?:go ahead|(?:please|just) proceed|let'?s proceed|i confirm|please do)\b/i;
const HOLDS_BACK = /^\P{L}*no\b|\b(?:don'?t|do not|before (?:you|we)|wait|hold on)\b/iu;
const YES_BUT = /^.{0,20}\b(?:but|wait|hold on|before)\b/i;
/** "Sure, my id is…" answers a question. It agrees to nothing. */
const SUPPLIES_FACTS = /^\P{L}*\p{L}+\P{L}+(?:my|it'?s|it is|here|the)\b[^.!?]*\d/iu;

/** Whether a person's message is a short agreement to what was just proposed. */
export function isConfirmation(text: string): boolean {
  if (text.length > MAX_LENGTH || YES_BUT.test(text)) return false;
  if (OPENS_WITH_YES.test(text)) return SAYS_PROCEED.test(text) || !SUPPLIES_FACTS.test(text);
  return SAYS_PROCEED.test(text) && !HOLDS_BACK.test(text);
}
