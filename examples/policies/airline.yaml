# For an airline's support agent: it may change bookings, once the customer has said yes. It may not hand out money.
authority: [book_*, update_*, cancel_*]
humanDecisions:
  - name: any change to a booking
    when: { tool: [book_*, update_*, cancel_*] }
