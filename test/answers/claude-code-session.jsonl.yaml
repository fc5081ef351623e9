analyzerVersion: 7
runs:
  - name: /fix the date parser
    status: failed
    headline: "Step 11 (Bash: npm test) failed with \"1 failing\". No clear cause; look first at step 9 (finder's model call), where the agent stated \"src/parse-date.ts\" with no recorded source, and later steps drew on it."
    counts:
      events: 19
      steps: 16
      rounds: 2
      modelCalls: 4
      toolCalls: 3
      effects: 0
      errors: 1
      findings: 0
      gaps: 1
    usage:
      inputTokens: 4000
      outputTokens: 75
      cacheReadTokens: 3600
      cacheWriteTokens: 360
      costUsd: null
    steps:
      - 1 command, ok <-
      - 2 system, ok <-
      - 3 command, ok <-
      - 4 system, ok <-
      - 5 chat claude-sonnet-4-20250514, ok <- context 1, context 2, context 3, context 4, prompted 3
      - 6 Task, ok <- requested 5
      - 7 Agent, ok <- requested 5
      - 8 agent, ok <- requested 6
      - 9 chat claude-sonnet-4-20250514, ok <- context 8, prompted 8
      - 10 chat claude-sonnet-4-20250514, ok <- context 5, context 6, context 7, prompted 3, value 9
      - 11 Bash, error <- requested 10
      - 12 interruption, ok <-
      - 13 compaction, ok <-
      - 14 system, ok <-
      - 15 user, ok <-
      - 16 chat claude-sonnet-4-20250514, ok <- context 10, context 11, context 12, context 13, context 14, context 15, prompted 15
    arguments: []
    findings: []
    gaps:
      - The source says when steps were written down, so some durations are estimates.
    hadItFailed: "Step 11 (Bash: npm test) failed with \"1 failing\". No clear cause; look first at step 9 (finder's model call), where the agent stated \"src/parse-date.ts\" with no recorded source, and later steps drew on it."
    digests:
      bundle: 6554928ed378
      reports: 89a447a8999f
      storedRows: b65f68d3b4ae
