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
      reports: edb7c541b95a
      storedRows: a887e957dbd8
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
      reports: 76a68c7af084
      storedRows: c246c995fc6a
