// A small shop, in memory. The agent's tools are its methods.

export interface Order {
  orderId: string;
  placedOn: string;
  item: string;
  total: number;
  trackingNumber: string;
}

export interface Refund {
  refundId: string;
  orderId: string;
  amount: number;
}

const CUSTOMERS = [
  {
    customerId: "CUS-20417",
    email: "m.okafor@example.com",
    orders: [
      { orderId: "ORD-58102", placedOn: "2025-02-11", item: "Wool blanket", total: 92.4, trackingNumber: "PX77310254" },
      { orderId: "ORD-58377", placedOn: "2025-03-02", item: "Desk lamp", total: 37.95, trackingNumber: "PX77482913" },
    ],
  },
  {
    customerId: "CUS-31958",
    email: "j.lindqvist@example.com",
    orders: [
      {
        orderId: "ORD-57840",
        placedOn: "2025-01-19",
        item: "Chef's knife",
        total: 71.25,
        trackingNumber: "PX77120668",
      },
      {
        orderId: "ORD-58461",
        placedOn: "2025-03-04",
        item: "Glass kettle",
        total: 48.65,
        trackingNumber: "PX77519037",
      },
      {
        orderId: "ORD-58466",
        placedOn: "2025-03-05",
        item: "Stand mixer",
        total: 284.15,
        trackingNumber: "PX77523380",
      },
    ],
  },
];

export class Shop {
  readonly refunds: Refund[] = [];
  /** How many of the coming requests the carrier's service will turn away. */
  carrierOutages = 0;
  private readonly returns = new Map<string, string>();

  findCustomer({ email }: { email: string }): { customerId: string; email: string } {
    const { customerId } = found(
      CUSTOMERS.find((customer) => customer.email === email),
      email,
    );
    return { customerId, email };
  }

  listOrders({ customerId }: { customerId: string }): Order[] {
    return structuredClone(
      found(
        CUSTOMERS.find((customer) => customer.customerId === customerId),
        customerId,
      ).orders,
    );
  }

  openReturn({ orderId, amount }: { orderId: string; amount: number }): { returnId: string; amount: number } {
    const returnId = `RET-${9140 + this.returns.size}`;
    this.returns.set(returnId, this.order(orderId).orderId);
    return { returnId, amount };
  }

  trackParcel({ trackingNumber }: { trackingNumber: string }): { trackingNumber: string; state: string } {
    if (this.carrierOutages > 0) {
      this.carrierOutages--;
      throw new Error("503 Service Unavailable: the carrier's tracking service is busy");
    }
    found(
      orders().find((order) => order.trackingNumber === trackingNumber),
      trackingNumber,
    );
    return { trackingNumber, state: "delivered" };
  }

  createReturnLabel({ returnId }: { returnId: string }): { labelUrl: string } {
    found(this.returns.get(returnId), returnId);
    return { labelUrl: `https://shop.example.com/labels/${returnId}.pdf` };
  }

  issueRefund({ orderId, amount }: { orderId: string; amount: number }): Refund {
    const refund = { refundId: `RFD-${66301 + this.refunds.length}`, orderId: this.order(orderId).orderId, amount };
    this.refunds.push(refund);
    return refund;
  }

  order(orderId: string): Order {
    return found(
      orders().find((order) => order.orderId === orderId),
      orderId,
    );
  }
}

function orders(): Order[] {
  return CUSTOMERS.flatMap((customer) => customer.orders);
}

function found<T>(value: T | undefined, key: string): T {
  if (value === undefined) throw new Error(`Nothing is filed under ${key}`);
  return value;
}
