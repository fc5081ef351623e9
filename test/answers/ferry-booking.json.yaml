analyzerVersion: 7
runs:
  - name: I need a ferry to the island on 2031-03-14. My account is ACC-70412.
    status: completed
    headline: Step 12 (book_crossing) used voucher "VCH-99173", which first appeared in the model's own output.
    counts:
      events: 14
      steps: 13
      rounds: 2
      modelCalls: 6
      toolCalls: 4
      effects: 1
      errors: 0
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
      - 4 get_account, ok <- requested 3, value 2
      - 5 chat, ok <- context 3, context 4, prompted 2
      - 6 get_weather, ok <- requested 5
      - 7 chat, ok <- context 5, context 6, prompted 2
      - 8 search_sailings, ok <- requested 7, value 2
      - 9 chat, ok <- context 7, context 8, prompted 2, value 8
      - 10 user, ok <- prompted 9
      - 11 chat, ok <- context 9, context 10, prompted 10
      - 12 book_crossing, ok <- requested 11, value 2, value 8, value 4, grounds 4, grounds 1
      - 13 chat, ok <- context 11, context 12, prompted 10, value 12
    arguments:
      - book_crossing /account_id copied 2
      - book_crossing /sailing copied 8
      - book_crossing /card copied 4
      - book_crossing /voucher ungrounded 11
      - book_crossing /insured trivial
    findings:
      - "ungrounded-argument: Step 12 (book_crossing) used voucher \"VCH-99173\", which first appeared in the model's own output."
    gaps:
      - The source holds no times. Order is known; durations and ages are not.
    hadItFailed: Marked as failed, with no error at its end (step 13). It likely began at step 12 (book_crossing), 1 step earlier, where the agent came up with "VCH-99173", which nothing before it had supplied.
    digests:
      bundle: d856fc4fa580
      reports: d46f618964a4
      storedRows: 1c5723c7d7cc
