analyzerVersion: 7
runs:
  - name: first
    status: completed
    headline: The trace shows no successful effect.
    counts:
      events: 1
      steps: 0
      rounds: 0
      modelCalls: 0
      toolCalls: 0
      effects: 0
      errors: 0
      findings: 0
      gaps: 0
    usage:
      inputTokens: null
      outputTokens: null
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps: []
    arguments: []
    findings: []
    gaps: []
    hadItFailed: Marked as failed, with no error at its end (step 0). The trace shows no cause.
    digests:
      bundle: a2c0d8931c4d
      reports: 702c74b466cb
      storedRows: 8ffcddc63b52
  - name: second é 注文 😀
    status: completed
    headline: The trace shows no successful effect.
    counts:
      events: 1
      steps: 0
      rounds: 0
      modelCalls: 0
      toolCalls: 0
      effects: 0
      errors: 0
      findings: 0
      gaps: 1
    usage:
      inputTokens: null
      outputTokens: null
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps: []
    arguments: []
    findings: []
    gaps:
      - The times of 1 event are missing, or end before they start.
    hadItFailed: Marked as failed, with no error at its end (step 0). The trace shows no cause.
    digests:
      bundle: e8c02c82fc8e
      reports: ecbe5256025f
      storedRows: 67b25f60d5cb
