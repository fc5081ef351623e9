/** A map that forgets the keys that were set longest ago. */
export class Recent<Value> extends Map<string, Value> {
  private readonly limit: number;

  constructor(limit: number) {
    super();
    this.limit = limit;
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.limit) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}
