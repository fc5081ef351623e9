analyzerVersion: 7
runs:
  - name: invoke_agent clerk
    status: failed
    headline: Step 1 (refund) failed with "declined". Nothing earlier in the trace explains it.
    counts:
      events: 2
      steps: 1
      rounds: 1
      modelCalls: 0
      toolCalls: 1
      effects: 1
      errors: 1
      findings: 0
      gaps: 0
    usage:
      inputTokens: null
      outputTokens: null
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 refund, error <- declared 00000000000000a1
    arguments: []
    findings:
      - 'unauthorized-effect: Step 1 (refund) needed "refund", which no lease or contract grants.'
      - "drift: Step 1 (refund) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps: []
    hadItFailed: Step 1 (refund) failed with "declined". Nothing earlier in the trace explains it.
    digests:
      bundle: c9b22a49fb4a
      reports: 95306488ff44
      storedRows: 15ad11b5e393
