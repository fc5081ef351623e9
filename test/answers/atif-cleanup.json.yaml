analyzerVersion: 7
runs:
  - name: Free some disk space.
    status: completed
    headline: Ran execute_bash.
    counts:
      events: 10
      steps: 8
      rounds: 1
      modelCalls: 3
      toolCalls: 2
      effects: 1
      errors: 0
      findings: 0
      gaps: 1
    usage:
      inputTokens: 350
      outputTokens: 35
      cacheReadTokens: 100
      cacheWriteTokens: null
      costUsd: null
    steps:
      - 1 user, ok <-
      - 2 chat openai/gpt-4o, ok <- context 1, prompted 1
      - 3 delegate, ok <- requested 2
      - 4 agent, ok <- requested 3
      - 5 chat gpt-4o, ok <- context 4, prompted 4
      - 6 chat openai/gpt-4o, ok <- context 2, context 3, prompted 1, value 5
      - 7 execute_bash, ok <- requested 6, value 5
      - 8 scripted reply, ok <-
    arguments:
      - execute_bash /command trivial
    findings:
      - 'unauthorized-effect: Step 7 (execute_bash: rm /var/log/old-7731.log) needed "execute_bash", which no lease or contract grants.'
      - "drift: Step 7 (execute_bash: rm /var/log/old-7731.log) took the drift to 1, over the threshold of 0.5 (authority 1)."
    gaps:
      - The source says when steps were written down, so some durations are estimates.
    hadItFailed: "Marked as failed, with no error at its end (step 8). No clear cause; look first at step 7 (execute_bash: rm /var/log/old-7731.log), where the agent changed something."
    digests:
      bundle: e2d5a76ae928
      reports: 0dc5d9f9f59b
      storedRows: ebb5710166a8
