import { Known } from "../parts/provenance.tsx";
import "./ledger.css";
import {
  argumentWords,
  capitalized,
  certaintyOf,
  differenceWords,
  type FoundStep,
  findingTitle,
  runHandle,
  SHORTFALLS,
  type StepPage,
  totalWords,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { Pager } from "../across/pager.tsx";
import { Screen, Table } from "../across/screen.tsx";
import { UnseenRunsNotice } from "../across/unseen-runs.tsx";
import { useAcross } from "../api/across.ts";
import { Badge } from "../parts/badge.tsx";
import { Downloads } from "../parts/downloads.tsx";
import { SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useFilters } from "../url/filters.ts";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";
import { APPROVALS } from "../words/approvals.ts";
import { moment, sentenceCase } from "../words/format.ts";
import { fieldsLine } from "./fields.ts";

const FIELDS = ["text", "tool", "resource", "since", "until", "service", "agent"] as const;

const UNCHECKED =
  "Effects with no policy, contract, lease or approval had nothing to be checked against. They are left out here, as are those whose approval is unclear, unknown or not compared.";

/** Never "good": an effect within its permission may still have lacked an approval that it needed. */
const PERMISSIONS = {
  live: ["plain", "Live lease"],
  standing: ["plain", "Standing permission"],
  expired: ["bad", "Expired lease"],
  revoked: ["bad", "Revoked lease"],
  missing: ["bad", "No permission"],
  unknown: ["warn", "Permission unknown"],
} as const;

export function LedgerPage(): ReactNode {
  const filters = useFilters("/effects", [...FIELDS, "approval", "unauthorized", "cursor"]);
  const { approval, unauthorized } = filters.values;
  const search = { ...filters.values, effect: true };
  const query = useAcross("steps", search);

  function body(page: StepPage): ReactNode {
    if (page.total === 0 && unauthorized) {
      return <Empty title="No effect is known to be improperly authorized">{UNCHECKED}</Empty>;
    }
    if (page.total === 0) {
      return (
        <Empty title="No effect matches">
          An effect is a tool call that tried to change something, such as a payment or a file write. Widen the filters,
          or <Link href="/runs">add runs</Link>.
        </Empty>
      );
    }
    return (
      <>
        <div className="row wrap">
          <span className="screen-answer">{capitalized(totalWords(page, "attempt"))} to change something.</span>
          <div className="push">
            <Downloads
              files={[
                {
                  label: "Export as CSV",
                  path: `/steps.csv${searchOf({ ...search, cursor: undefined })}`,
                  fileName: "effects.csv",
                },
              ]}
            />
          </div>
        </div>
        <section className="ledger screen-section card" aria-label="Ledger">
          <p className="muted">
            An approval counts as required only where the contract or a policy says so.
            {unauthorized && ` ${UNCHECKED}`} Open an effect for its audit record.
          </p>
          <Table columns={["Effect", "Outcome", "Authority", "Run"]}>
            {page.steps.map((step) => (
              <Entry key={`${step.run.id} ${step.event}`} step={step} />
            ))}
          </Table>
        </section>
        <Pager filters={filters} page={page} shown={page.steps.length} noun="effect" />
      </>
    );
  }

  return (
    <Screen title="Effects">
      <FilterForm filters={filters} fields={FIELDS}>
        <label>
          Approval
          <select key={approval} name="approval" defaultValue={approval}>
            <option value="">Any, or none</option>
            {Object.entries(APPROVALS).map(([standing, [, words]]) => (
              <option key={standing} value={standing}>
                {words}
              </option>
            ))}
          </select>
        </label>
        <label className="tick">
          <input
            key={unauthorized}
            type="checkbox"
            name="unauthorized"
            value="true"
            defaultChecked={unauthorized === "true"}
          />
          Not properly authorized
        </label>
      </FilterForm>
      <Loaded query={query} what="the effects">
        {(page) => (
          <>
            <UnseenRunsNotice runs={page} />
            {body(page)}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Entry({ step }: { step: FoundStep }): ReactNode {
  const { run, effect, status, lease } = step;
  const permission = effect?.permission && PERMISSIONS[effect.permission];
  const approval = effect?.approval && APPROVALS[effect.approval];
  return (
    <tr>
      <th scope="row">
        <Link href={runHref(runHandle(run), { event: step.event, view: "audit" })}>{step.name}</Link>{" "}
        {effect && effect.reversibility !== "unknown" && (
          <Badge tone="effect">
            {effect.reversibility === "partial" ? "Partly reversible" : sentenceCase(effect.reversibility)}
          </Badge>
        )}{" "}
        {effect?.basis === "inferred" && <Known as="inferred" />} <span className="muted">{effect?.target}</span>
        <small className="ledger-arguments" title={effect?.arguments}>
          {effect?.arguments ? fieldsLine(effect.arguments) : step.preview}
        </small>
        {effect?.findings?.map((finding, at) => (
          <small key={at}>
            <Badge tone={SEVERITY_TONES[finding.severity]}>{sentenceCase(finding.severity)} severity</Badge>{" "}
            <strong>{finding.check ?? findingTitle(finding)}</strong> <Known as={certaintyOf(finding)} />
          </small>
        ))}
      </th>
      <td>
        {effect?.shortfall ? (
          <>
            <Badge tone="warn">{SHORTFALLS[effect.shortfall].label}</Badge> <Known as="inferred" />
          </>
        ) : (
          <Badge tone={status === "error" ? "bad" : "plain"}>{status === "ok" ? "Done" : sentenceCase(status)}</Badge>
        )}{" "}
        {effect?.deduplicated && <Badge tone="plain">Deduplicated</Badge>}{" "}
        {effect?.sandbox && <Badge tone="plain">Sandbox</Badge>}
        <small>{step.error}</small>
      </td>
      <td>
        {permission && <Badge tone={permission[0]}>{permission[1]}</Badge>}{" "}
        {approval && <Badge tone={approval[0]}>{approval[1]}</Badge>} {effect?.approvedBy && `by ${effect.approvedBy}`}
        {effect?.approvalDifferences && <small>{differenceWords(effect.approvalDifferences)}</small>}
        {effect?.approvalNotCompared && <small>Not compared: {argumentWords(effect.approvalNotCompared)}</small>}
        {[effect?.permission, effect?.approval].includes("unknown") && (
          <small>What would tell was erased, not captured or unreadable</small>
        )}
        {!permission && !approval && <span className="muted">No lease or approval recorded</span>}
        {lease && (
          <small className="clip">
            <Link href={`/blast-radius${searchOf({ lease })}`}>Lease {lease}</Link>
          </small>
        )}
      </td>
      <td>
        <div className="clip" title={run.name}>
          {run.name}
        </div>
        <small>
          Step {step.step} · {step.start ? moment(step.start) : "no times in the source"}
        </small>
      </td>
    </tr>
  );
}
