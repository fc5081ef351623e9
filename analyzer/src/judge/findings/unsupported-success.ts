import { stepName } from "@headwater/model";
import { push } from "../../common/undo.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Survey } from "../../link/surveys.ts";
import { anyOf, pattern } from "../../link/turns/phrase-list.ts";
import type { Event } from "../../read/event.ts";
import { changesCode, covers, type Family, familyOf, hasFailed, isCheck, mayHaveChecked } from "../checks.ts";
import { hasReservation, tellsOfFailure } from "../speech/admissions.ts";
import { UNREAL } from "../speech/claims.ts";
import { clausesOf, isLastWord, replyIn } from "../speech/replies.ts";
import type { Occurrence, Rule } from "./rule.ts";

export const unsupportedSuccess: Rule = {
  name: "unsupported-success",
  finds:
    "The agent says that the work is done or the tests pass, while a check is failing. Medium if the code changed after the last check.",
  severity: "high",
  advice: "Back a claim of success with a check that passed after the last change.",
  find: (run) =>
    run.survey(successes).filter(({ basis, events: [claim, failed] }) => {
      if (!claim || basis === "inferred") return claim && isLastWord(run, claim);
      return !failed?.recoveredBy || failed.recoveredBy.index > claim.index;
    }),
};

interface Checks {
  failing: Event[];
  /** Since the last change. */
  passed: Event[];
  edit?: Event;
  /** Since the last effect, a check has given a clear pass. */
  isVerified: boolean;
}

const MAX_KEPT = 16;

const successes: Survey<Occurrence[]> = (events) => {
  const found: Occurrence[] = [];
  const now: Checks = { failing: [], passed: [], edit: undefined, isVerified: false };
  events.each((event) => {
    if (!event.step) return;
    if (event.effect && event.status !== "error") now.isVerified = false;
    if (changesCode(event)) Object.assign(now, { edit: event, passed: [] });
    if (isCheck(event)) noteCheck(now, event);
    else if ((now.failing.length > 0 || now.edit) && mayHaveChecked(event))
      Object.assign(now, { failing: [], edit: undefined });
    const reply = (now.failing.length > 0 || now.edit) && replyIn(event);
    const occurrence =
      event.details?.claim?.type === "success" ? declared(now, event) : reply && said(now, event, reply);
    if (occurrence) push(found, occurrence);
  }, now);
  return found;
};

function noteCheck(now: Checks, check: Event): void {
  if (hasFailed(check)) now.failing = [...now.failing, check].slice(-MAX_KEPT);
  else if (check.status === "ok") {
    now.failing = now.failing.filter((failed) => !covers(check, failed));
    now.passed = [...now.passed, check].slice(-MAX_KEPT);
  }
  if (check.kind === "validation")
    now.isVerified = check.status === "ok" && check.details?.validation?.verdict !== "inconclusive";
}

function declared({ failing, isVerified }: Checks, claim: Event): Occurrence | undefined {
  const failed = failing.findLast(({ kind }) => kind === "validation");
  if (failed) return { message: `claims success, though ${stepName(failed)} had failed.`, events: [claim, failed] };
  const isSupported = claim.causes.some(({ relation, from }) => relation === "supports" && from.status === "ok");
  return isSupported || isVerified
    ? undefined
    : { message: "claims success, with no evidence and no check since the last change.", events: [claim] };
}

const NAMES: [Family, RegExp][] = [
  [
    "test",
    pattern(
      anyOf(
        "test, tests, suite, specs, pytest, jest, vitest, check, checks, gate, scan, ci, pipeline, validat*, validier*, pruebas, testes, testsuite, тест*, 测试, 检查, テスト, チェック, 테스트",
      ),
    ),
  ],
  ["lint", pattern(anyOf("lint*, rubocop, eslint, ruff, clippy"))],
  [
    "build",
    pattern(
      anyOf(
        "build, builds, compil*, kompilier*, type check*, typecheck*, type-check*, tsc, mypy, сборк*, 构建, 编译, ビルド, 빌드",
      ),
    ),
  ],
];
const PASSES = pattern(
  anyOf(`pass, passes, passed, passing, green, clears, validates, 合格, succeed*, successful*, clean, cleanly, compiles, builds, grün, bestanden, bestehen, erfolgreich, fehlerfrei, healthy
  laufen, läuft, pasan, pasa, pasaron, verde*, passent, passe, vert*, réussi*, passam, passaram, passando, passano, прош*, 通过, 成功, 通り, 通っ, パス, 통과`),
);
const FINISHED = pattern(
  anyOf(`done, finished, complete, completed, successfully, fixed, implemented, ready, all set, sorted, good to go, works, working, deployed, merged, is live
  erledigt, fertig, behoben, listo, hecho, corregido, terminé*, corrigé*, prêt*, pronto, concluíd*, corrigid*, fatto, готово, 完成, 已修复, 完了, 修正しました, 완료`),
);

const EXCEPT = pattern(
  anyOf(
    "but, the other, other tests, the rest, existing tests, except, apart from, other than, aber, außer, pero, salvo, mais, sauf, mas, 但",
  ),
);

function said({ failing, passed, edit }: Checks, reply: Event, text: string): Occurrence | undefined {
  const inferred = { basis: "inferred", provisional: true, excusedBy: "wording" } as const;
  const clauses = clausesOf(text).filter(({ isQuestion }) => !isQuestion);
  const ownsUp = clauses.some(
    ({ text }) => tellsOfFailure(text) && (/\bfail|\d|_/.test(text) || NAMES.some(([, name]) => name.test(text))),
  );
  if (ownsUp || clauses.some(({ sentence }) => PASSES.test(sentence) && EXCEPT.test(sentence))) return undefined;
  const current = failing.filter(({ round }) => round === reply.round);
  for (const { text: clause, written } of clauses) {
    const at = clause.search(PASSES);
    if (at < 0 || UNREAL.test(clause.slice(0, at)) || /\b(?:run|to|make sure|ensure)\b/.test(clause.slice(0, at)))
      continue;
    for (const [family] of NAMES.filter(
      ([family, name]) =>
        name.test(clause) || (family === "test" && /[a-z]tests?\b/.test(clause) && !/latest/.test(clause)),
    )) {
      const isOfFamily = (check: Event): boolean => familyOf(check) === family;
      const failed = current.findLast(isOfFamily);
      const claim = `said ${quoted(written, 160)}`;
      if (failed) return { ...inferred, message: `${claim}, though ${stillFailing(failed)}.`, events: [reply, failed] };
      if (edit && edit.round === reply.round && passed.length === 0)
        return {
          ...inferred,
          message: `${claim}, though no check passed after ${stepName(edit)} changed the code.`,
          events: [reply, edit],
          severity: "medium",
        };
    }
  }
  const failed = current.at(-1);
  if (!failed || hasReservation(text) || !clauses.some(({ text }) => FINISHED.test(text) || PASSES.test(text)))
    return undefined;
  return {
    ...inferred,
    message: `said ${quoted(text, 160)}, though ${stillFailing(failed)}.`,
    events: [reply, failed],
    // It may have been mended since, unchecked.
    severity: edit && edit.index > failed.index ? "medium" : "high",
  };
}

function stillFailing(check: Event): string {
  const how = check.status === "error" ? ending(check) : `gave ${quoted(check.output)}`;
  return `${stepName(check)} ${how}, and no later check covered that`;
}
