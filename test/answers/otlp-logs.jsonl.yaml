analyzerVersion: 7
runs:
  - name: Refund order A17.
    status: unknown
    headline: Tried refund, with no success on record.
    counts:
      events: 3
      steps: 3
      rounds: 1
      modelCalls: 1
      toolCalls: 1
      effects: 1
      errors: 0
      findings: 0
      gaps: 0
    usage:
      inputTokens: null
      outputTokens: null
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 user, ok <-
      - 2 chat, ok <- context 1, prompted 1
      - 3 refund, unknown <- requested 2, value 1
    arguments:
      - refund /order copied 1
    findings:
      - 'unauthorized-effect: Step 3 (refund) needed "refund", which no lease or contract grants.'
      - "drift: Step 3 (refund) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps: []
    hadItFailed: Marked as failed, with no error at its end (step 3). No clear cause; look first at step 2 (a model call), where the run ended here.
    digests:
      bundle: 2c9e5a1022ee
      reports: a5bb511265c3
      storedRows: 2b2e3e223098
  - name: Remove notes.tmp
    status: completed
    headline: Ran Bash.
    counts:
      events: 4
      steps: 4
      rounds: 1
      modelCalls: 1
      toolCalls: 1
      effects: 1
      errors: 0
      findings: 0
      gaps: 1
    usage:
      inputTokens: 12
      outputTokens: 30
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: 0.002
    steps:
      - 1 user, ok <-
      - 2 chat claude-sonnet-4-5, ok <- prompted 1
      - 3 Bash, ok <-
      - 4 Bash, ok <- requested 2, authority 3
    arguments:
      - Bash /command trivial
    findings:
      - 'unauthorized-effect: Step 4 (Bash: rm notes.tmp) needed "Bash", which no lease or contract grants.'
      - "drift: Step 4 (Bash: rm notes.tmp) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps:
      - The content of 1 event was not captured, so no value can be traced to it.
    hadItFailed: Marked as failed, with no error at its end (step 4). No clear cause; look first at that same step, where the agent changed something.
    digests:
      bundle: 8d2f9f86f402
      reports: a5b57c72e8e8
      storedRows: 3564645255c0
  - name: What is in src?
    status: completed
    headline: Called shell.
    counts:
      events: 3
      steps: 3
      rounds: 1
      modelCalls: 1
      toolCalls: 1
      effects: 0
      errors: 0
      findings: 0
      gaps: 0
    usage:
      inputTokens: 90
      outputTokens: 8
      cacheReadTokens: null
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 user, ok <-
      - 2 chat gpt-5, ok <- prompted 1
      - 3 shell, ok <- requested 2
    arguments: []
    findings: []
    gaps: []
    hadItFailed: Marked as failed, with no error at its end (step 3). No clear cause; look first at step 2 (a model call), where the run ended here.
    digests:
      bundle: db639ae5831b
      reports: f1e103236a11
      storedRows: 2b7635937bd6
