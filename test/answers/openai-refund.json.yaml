analyzerVersion: 7
runs:
  - name: Refund order 9007199254740993, s’il vous plaît.
    status: failed
    headline: Marked as failed, with no error at its end (step 5). No clear cause; look first at step 3 (support's model call), where the agent acted before the failure, with no recorded link to it.
    counts:
      events: 7
      steps: 6
      rounds: 1
      modelCalls: 2
      toolCalls: 2
      effects: 1
      errors: 0
      findings: 1
      gaps: 1
    usage:
      inputTokens: null
      outputTokens: null
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 system, ok <-
      - 2 user, ok <-
      - 3 chat small-model, ok <- context 1, context 2, prompted 2
      - 4 find_order, ok <- requested 3, value 2
      - 5 chat small-model, ok <- context 3, context 4, prompted 2
      - 6 refund, unknown <- requested 5, grounds 1
    arguments:
      - refund /amount ungrounded 5
    findings:
      - 'unauthorized-effect: Step 6 (refund) needed "refund", which no lease or contract grants.'
      - "ungrounded-argument: Step 6 (refund) used amount \"400\", which first appeared in the model's own output. It may be a calculation that could not be retraced."
      - "drift: Step 6 (refund) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps:
      - The source holds no times. Order is known; durations and ages are not.
    hadItFailed: Marked as failed, with no error at its end (step 5). No clear cause; look first at step 3 (support's model call), where the agent acted before the failure, with no recorded link to it.
    digests:
      bundle: de7a19d49512
      reports: cd83bfce410a
      storedRows: 21096d5d47eb
