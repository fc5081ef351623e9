analyzerVersion: 7
runs:
  - name: Refund A-17
    status: failed
    headline: Step 3 (refund) failed with "declined". Nothing earlier in the trace explains it.
    counts:
      events: 4
      steps: 3
      rounds: 1
      modelCalls: 1
      toolCalls: 1
      effects: 1
      errors: 1
      findings: 0
      gaps: 1
    usage:
      inputTokens: 20
      outputTokens: 3
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 user, ok <-
      - 2 decide, ok <- context 1, prompted 1
      - 3 refund, error <- value 1
    arguments:
      - refund /order copied 1
    findings:
      - 'unauthorized-effect: Step 3 (refund) needed "refund", which no lease or contract grants.'
      - "drift: Step 3 (refund) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps:
      - The source says when steps were written down, so some durations are estimates.
    hadItFailed: Step 3 (refund) failed with "declined". Nothing earlier in the trace explains it.
    digests:
      bundle: 5f15b3a51da5
      reports: 8bb3b9a72033
      storedRows: ea7c33270c3d
