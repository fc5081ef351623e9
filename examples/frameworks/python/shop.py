"""What the agents work on. The email address is known only from the request, and the order's id only from the shop."""

INSTRUCTIONS = "You work for a shop. Find the customer's order before you refund it."
REQUEST = "My kettle came broken. Please refund it, and send the receipt to kim@example.com."

_orders = {"kettle": "ORD-58461", "toaster": "ORD-58977"}
_refunded: set[str] = set()


def find_order(item: str) -> dict[str, str]:
    if item not in _orders:
        raise LookupError(f"There is no order for a {item}.")
    return {"id": _orders[item], "item": item}


def refund_order(order_id: str, email: str) -> str:
    if order_id not in _orders.values() or order_id in _refunded:
        raise ValueError(f"{order_id} cannot be refunded.")
    _refunded.add(order_id)
    return f"Refunded. The receipt went to {email}."
