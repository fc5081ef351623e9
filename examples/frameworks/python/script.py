"""What the scripted models say, turn by turn."""

CALLS = [
    ("call_1", "find_order", {"item": "kettle"}),
    ("call_2", "refund", {"order_id": "ORD-58461", "email": "kim@example.com"}),
]
ANSWER = "I have dealt with your request."
