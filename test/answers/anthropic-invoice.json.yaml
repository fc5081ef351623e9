analyzerVersion: 7
runs:
  - name: Pay the invoice
    status: failed
    headline: Step 5 (pay) failed. It likely began at that same step, where the agent came up with "12345678901234567890", which nothing before it had supplied.
    counts:
      events: 7
      steps: 6
      rounds: 2
      modelCalls: 1
      toolCalls: 2
      effects: 1
      errors: 1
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
      - 3 chat, ok <- context 1, context 2, prompted 2
      - 4 balance, ok <- requested 3
      - 5 pay, error <- requested 3, grounds 1
      - 6 user, ok <-
    arguments:
      - pay /account ungrounded 3
    findings:
      - 'unauthorized-effect: Step 5 (pay) needed "pay", which no lease or contract grants.'
      - "ungrounded-argument: Step 5 (pay) used account \"12345678901234567890\", which first appeared in the model's own output. It may be a calculation that could not be retraced."
      - "drift: Step 5 (pay) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps:
      - The source holds no times. Order is known; durations and ages are not.
    hadItFailed: Step 5 (pay) failed. It likely began at that same step, where the agent came up with "12345678901234567890", which nothing before it had supplied.
    digests:
      bundle: 802c86dedcf1
      reports: d50bc2df839f
      storedRows: 178f1f112517
