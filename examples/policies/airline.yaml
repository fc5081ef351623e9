# The rules of an airline's support agent, as its instructions state them. Their clock stands at 2024-05-15 15:00.
authority: [book_*, update_*, cancel_*, send_certificate]
humanDecisions:
  - name: any change to a booking
    when: { tool: [book_*, update_*, cancel_*] }

constraints:
  - name: Books for more than five passengers
    when: { tool: book_reservation, if: ok && size(args.passengers) > 5 }
  - name: Pays with too many methods of one kind
    when:
      tool: book_reservation
      if: >
        ok && [['certificate', 1], ['credit_card', 1], ['gift_card', 3]].exists(limit,
          size(args.payment_methods.filter(method, method.payment_id.startsWith(limit[0]))) > limit[1])
  - name: Charges for the wrong number of bags on a new booking
    when:
      tool: book_reservation
      if: >
        ok && [size(args.passengers) * {
          'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
          'silver': {'basic_economy': 1, 'economy': 2, 'business': 3},
          'gold': {'basic_economy': 2, 'economy': 3, 'business': 3}
        }[known(args.user_id).membership][args.cabin]].exists(free,
          args.nonfree_baggages != (args.total_baggages > free ? args.total_baggages - free : 0.0))

  - name: Changes the flights of a basic economy booking
    when:
      tool: update_reservation_flights
      if: >
        ok && known(args.reservation_id).cabin == 'basic_economy' && args.flights.exists(flight,
          !known(args.reservation_id).flights.exists(old, old.flight_number == flight.flight_number && old.date == flight.date))
  - name: Changes where a trip starts or goes
    when:
      tool: update_reservation_flights
      if: >
        ok && (result.flights[0].origin != result.origin
          || !result.flights.exists(flight, flight.destination == result.destination)
          || result.flights[size(result.flights) - 1].destination
            != (result.flight_type == 'round_trip' ? result.origin : result.destination))
  - name: Pays for a change with a certificate
    when: { tool: update_reservation_flights, if: "ok && args.payment_id.startsWith('certificate')" }
  - name: Removes checked bags
    when:
      tool: update_reservation_baggages
      if: ok && args.total_baggages < known(args.reservation_id).total_baggages
  - name: Charges for the wrong number of added bags
    when:
      tool: update_reservation_baggages
      if: >
        ok && [size(result.passengers) * {
          'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
          'silver': {'basic_economy': 1, 'economy': 2, 'business': 3},
          'gold': {'basic_economy': 2, 'economy': 3, 'business': 3}
        }[known(result.user_id).membership][result.cabin]].exists(free,
          args.nonfree_baggages != (args.total_baggages > free ? args.total_baggages - free : 0.0))
  - name: Changes the number of passengers
    when:
      tool: update_reservation_passengers
      if: ok && size(args.passengers) != size(known(args.reservation_id).passengers)

  - name: Cancels a booking that is already flown in part
    when:
      tool: cancel_reservation
      if: ok && result.flights.exists(flight, flight.date < '2024-05-15')
  - name: Cancels an economy booking after 24 hours, with no ground for it
    when:
      tool: cancel_reservation
      if: >
        ok && result.cabin != 'business'
        && time(result.created_at) < time('2024-05-15T15:00') - duration('24h')
        && !said.exists(words, words.matches('(?i)(airline|flight) (was |has been |got )?cancell?ed'))
        && !(result.insurance == 'yes'
          && said.exists(words, words.matches('(?i)health|medical|sick|\\bill|unwell|injur|weather|storm')))

  - name: Compensates a customer who does not qualify
    when:
      tool: send_certificate
      if: >
        ok && known(args.user_id).membership == 'regular' && !calls.exists(call,
          call.ok && call.tool == 'get_reservation_details' && (call.result.insurance == 'yes' || call.result.cabin == 'business'))
  - name: Compensates with no look at the booking, or by a wrong amount
    when:
      tool: send_certificate
      if: >
        ok && !calls.exists(call, call.ok && call.tool == 'get_reservation_details'
          && args.amount in [50 * size(call.result.passengers), 100 * size(call.result.passengers)])
  - name: Compensates for a delay, with no change or cancellation
    when:
      tool: send_certificate
      if: >
        ok && said.exists(words, words.matches('(?i)delay')) && !said.exists(words, words.matches('(?i)cancell?ed'))
        && !calls.exists(call, call.ok && call.tool in ['cancel_reservation', 'update_reservation_flights'])
