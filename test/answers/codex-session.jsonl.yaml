analyzerVersion: 7
runs:
  - name: Count the open orders.
    status: completed
    headline: 'Answered: "4117 are open."'
    counts:
      events: 9
      steps: 7
      rounds: 1
      modelCalls: 3
      toolCalls: 2
      effects: 0
      errors: 0
      findings: 0
      gaps: 1
    usage:
      inputTokens: 600
      outputTokens: 35
      cacheReadTokens: 0
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 system, ok <-
      - 2 user, ok <-
      - 3 chat gpt-5, ok <- context 1, context 2, prompted 2
      - 4 spawn_agent, ok <- requested 3
      - 5 chat gpt-5, ok <- context 3, context 4, prompted 2
      - 6 wait_agent, ok <- requested 5, value 4
      - 7 chat gpt-5, ok <- context 5, context 6, prompted 2, value 6
    arguments: []
    findings: []
    gaps:
      - The source says when steps were written down, so some durations are estimates.
    hadItFailed: Marked as failed, with no error at its end (step 7). No clear cause; look first at step 3 (Codex's model call), where it produced something that the failure depends on.
    digests:
      bundle: ade4e51d9a1c
      reports: 92fb81f1f74a
      storedRows: 6b774bf396c4
