analyzerVersion: 7
runs:
  - name: first
    status: unknown
    headline: 'No model call, tool call or message could be read from 1 record. Names: "first". Scopes: shop. Attributes: none. The agent may not be instrumented, or its dialect may be unknown.'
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
      - 'No model call, tool call or message could be read from 1 record. Names: "first". Scopes: shop. Attributes: none. The agent may not be instrumented, or its dialect may be unknown.'
    hadItFailed: Marked as failed, with no error at its end (step 0). The trace shows no cause.
    digests:
      bundle: 72bc5029917f
      reports: b3dfabf0fb0d
      storedRows: 39b0bf016d15
  - name: second é 注文 😀
    status: unknown
    headline: 'No model call, tool call or message could be read from 1 record. Names: "second é 注文 😀". Scopes: none. Attributes: paid and share. The agent may not be instrumented, or its dialect may be unknown.'
    counts:
      events: 1
      steps: 0
      rounds: 0
      modelCalls: 0
      toolCalls: 0
      effects: 0
      errors: 0
      findings: 0
      gaps: 2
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
      - 'No model call, tool call or message could be read from 1 record. Names: "second é 注文 😀". Scopes: none. Attributes: paid and share. The agent may not be instrumented, or its dialect may be unknown.'
    hadItFailed: Marked as failed, with no error at its end (step 0). The trace shows no cause.
    digests:
      bundle: 04865f4119ab
      reports: a1d70ceeecec
      storedRows: bcf4ff37c1c3
